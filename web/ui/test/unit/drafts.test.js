import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, mock, test } from "node:test";
import { EXAMPLES, FakeStorage, nextTurn, Tab } from "./tabs.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const firstLines = (texts) => texts.map((text) => text.split(/[(\n]/)[0]);

let shared;
let now = 1e12;
mock.method(Date, "now", () => (now += 1000));
beforeEach(() => {
  shared = new FakeStorage();
});

function galleryExample(id) {
  const folder = new URL(`../../../../examples/${id}/`, import.meta.url);
  const { launch } = JSON.parse(readFileSync(new URL("example.json", folder)));
  return { id, document: { language: "cuda", source: readFileSync(new URL("source.cu", folder), "utf8"), launch } };
}

test("the first format's draft opens whole, and what was typed in its history is listed", () => {
  const stored = fixture("draft-v1.txt");
  shared.setItem("ptxplay.draft.v1", stored);
  const sessionStorage = new FakeStorage(shared.items);
  const tab = new Tab(shared, { sessionStorage, examples: ["mixed-add", "histogram"].map(galleryExample) });
  const { current, earlier, later } = JSON.parse(stored);
  assert.deepEqual(JSON.parse(JSON.stringify(tab.store.snapshot.value.document)), current.document);
  const documents = (snapshots) => snapshots.map(({ document }) => document);
  assert.deepEqual(documents(tab.store.history.earlier.value), documents(earlier));
  assert.deepEqual(documents(tab.store.history.later.value), documents(later));

  tab.type(`${tab.text}\n`);
  tab.close();
  assert.deepEqual(firstLines(new Tab(shared).listed), ["define i32 @present", "// undone work", "define i32 @oldest"]);
});

test("an example of the first format in which only an argument was typed is listed", () => {
  const example = galleryExample("mixed-add");
  const launch = { args: [{ type: "f16", value: "3" }, example.document.launch.args[1]] };
  const current = { document: { ...example.document, launch } };
  shared.setItem("ptxplay.draft.v1", JSON.stringify({ current, earlier: [], later: [] }));
  assert.deepEqual(new Tab(shared, { examples: [example] }).listed, [example.document.source]);
});

test("the second format stays readable", () => {
  const { local, session } = JSON.parse(fixture("draft-v2.txt"));
  const tab = new Tab(new FakeStorage(local), { sessionStorage: new FakeStorage(session) });
  assert.deepEqual(tab.listed, ["the second draft", "one that came first"]);
  assert.equal(tab.text, "the cuda example");
  tab.store.history.undo();
  assert.equal(tab.text, "the second draft");
});

test("what is damaged is passed over", () => {
  new Tab(shared).type("my own work");
  const damaged = ["{", "null", "[]", '{"document":{}}', '{"current":{"document":{"language":"ptx","source":""}}}'];
  for (const stored of damaged) {
    const keys = ["ptxplay.draft.v1", "ptxplay.draft.v2.x", "ptxplay.tab.v2", "ptxplay.owned.v2"];
    const items = keys.map((key) => [key, stored]);
    const tab = new Tab(new FakeStorage([...shared.items, ...items]), { sessionStorage: new FakeStorage(items) });
    assert.deepEqual([tab.text, tab.listed], ["my own work", ["my own work"]], stored);
  }
});

test("typing, settings and reloads in one tab make one draft, and looking at examples none", () => {
  const tab = new Tab(shared);
  tab.store.source.setTarget({ sm: "sm_52" });
  tab.store.openExample(EXAMPLES[1]);
  tab.reload();
  assert.equal(tab.store.draftList.offered.value, false);
  for (const text of ["m", "my wrk", "my work", "my work, continued"]) {
    tab.type(text);
    tab.store.source.setOpt("O3");
    tab.reload();
  }
  assert.deepEqual(tab.listed, ["my work, continued"]);
});

test("a paste over everything, or its deletion, leaves the text before it in the list", () => {
  const tab = new Tab(shared);
  for (const text of ["the first function", "something else entirely", ""]) {
    tab.type(text);
  }
  assert.deepEqual(tab.listed, ["something else entirely", "the first function"]);
});

test("any number of examples leave a draft within reach of Undo", () => {
  const tab = new Tab(shared);
  tab.type("my own work");
  for (let count = 0; count < 50; count++) {
    tab.store.openExample(EXAMPLES[count % 2]);
  }
  while (tab.store.history.earlier.value.length > 0) {
    tab.store.history.undo();
  }
  assert.equal(tab.text, "my own work");
});

test("any number of reloads in a tour leave a draft in the list and within reach of Undo", async () => {
  const tab = new Tab(shared);
  tab.type("my own work");
  for (let count = 0; count < 25; count++) {
    tab.reload({ tour: { id: "tour", index: 0 } });
    await nextTurn();
  }
  while (tab.store.history.earlier.value.length > 0) {
    tab.store.history.undo();
  }
  assert.deepEqual([tab.text, tab.listed], ["my own work", ["my own work"]]);
});

test("a new or duplicated tab edits a copy, and one that picks the draft from the list edits the draft", () => {
  const first = new Tab(shared);
  first.type("version A");
  first.duplicate().type("version B");
  first.close();
  new Tab(shared).type("version C");
  const picking = new Tab(shared);
  picking.store.draftList.open(picking.store.drafts.all.value.at(-1));
  picking.type("version A2");
  assert.deepEqual(picking.listed, ["version A2", "version C", "version B"]);
});

test("a breakpoint that is set in a new tab stays with the draft", () => {
  new Tab(shared).type("my own work");
  const second = new Tab(shared);
  second.store.breakpoints.toggle("source", 1);
  second.close();
  const third = new Tab(shared);
  assert.deepEqual([third.listed, third.store.snapshot.value.document.breakpoints], [["my own work"], { source: [1] }]);
});

test("a deleted draft leaves the page and its history, until that is undone", () => {
  const tab = new Tab(shared);
  const { draftList, drafts, history } = tab.store;
  tab.type("my own work");
  const [draft] = drafts.all.value;
  tab.store.openExample(EXAMPLES[0]);
  draftList.open(draft);
  draftList.remove(draft);
  tab.life.save();
  assert.deepEqual([tab.text, new Tab(shared).listed], ["", []]);
  assert.ok(history.earlier.value.every(({ document }) => document.source !== "my own work"));
  draftList.undelete(draft);
  assert.deepEqual(new Tab(shared).listed, ["my own work"]);
});

test("a full storage is said, keeps the last version that fitted, and takes the rest once there is room", () => {
  const tab = new Tab(shared);
  const [old, grown] = ["x".repeat(1000), `my work ${"y".repeat(500)}`];
  tab.type(old);
  tab.type("my work");
  shared.quota = shared.used;
  tab.type(grown);
  tab.store.openExample(EXAMPLES[0]);
  tab.reload();
  assert.equal(tab.store.drafts.problem.value, "full");
  assert.deepEqual(tab.listed, [grown, old]);
  assert.deepEqual(new Tab(shared).listed, ["my work", old]);

  tab.store.draftList.remove(tab.store.drafts.all.value[1]);
  assert.equal(tab.store.drafts.problem.value, undefined);
  assert.deepEqual(new Tab(shared).listed, [grown]);
});

test("a blocked storage is said once something is typed, and drafts last as long as the page", () => {
  const blocked = new Proxy({}, { get: () => assert.fail("access is denied") });
  const tab = new Tab(blocked, { sessionStorage: blocked });
  tab.life.save();
  assert.equal(tab.store.drafts.problem.value, undefined);
  tab.type("my own work");
  tab.store.openExample(EXAMPLES[0]);
  assert.deepEqual([tab.store.drafts.problem.value, tab.listed], ["blocked", ["my own work"]]);
});

test("a tab whose own storage is full does not reload an older text", () => {
  const tab = new Tab(shared);
  tab.type("my work");
  tab.host.sessionStorage.quota = tab.host.sessionStorage.used;
  tab.type(`my work ${"y".repeat(2000)}`);
  tab.reload();
  assert.equal(tab.text.length, 2008);
});

test("a reload in a tour keeps an edit, and another stop's address goes to that stop", async () => {
  const tab = new Tab(shared, { tour: { id: "tour", index: 1 } });
  await nextTurn();
  tab.type(`${tab.text}, edited`);
  tab.reload({ tour: { id: "tour", index: 1 } });
  // This one comes before the tour has loaded.
  tab.reload({ tour: { id: "tour", index: 1 } });
  await nextTurn();
  assert.deepEqual([tab.text, tab.store.tour.standing.value], ["the cuda example, edited", "changed"]);
  tab.reload({ tour: { id: "tour", index: 0 } });
  await nextTurn();
  assert.deepEqual([tab.text, tab.listed], ["the llvm example", ["the cuda example, edited"]]);
});
