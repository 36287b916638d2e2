import assert from "node:assert/strict";
import { test } from "node:test";
import { EXAMPLES, FakeStorage, nextTurn, Tab } from "./tabs.js";

function settingsAfter(store, languages) {
  return languages.map((id) => {
    store.chooseLanguage(id);
    return `${store.source.sm.value} ${store.source.opt.value}`.trim();
  });
}

for (const [what, text] of [["an untouched example"], ["the user's text", "my own work"]]) {
  test(`a change of language keeps the chosen sm and level for ${what}`, () => {
    const tab = new Tab(new FakeStorage());
    const { source } = tab.store;
    if (text) {
      tab.type(text);
    }
    source.setTarget({ sm: "sm_52" });
    assert.deepEqual(settingsAfter(tab.store, ["cuda", "llvm"]), ["sm_52 O2", "sm_52 llc"]);
    source.setOpt("O2");
    assert.deepEqual(settingsAfter(tab.store, ["cuda", "ptx", "llvm"]), ["sm_52 O2", "sm_52", "sm_52 O2"]);
    source.setOpt("llc");
    assert.deepEqual(settingsAfter(tab.store, ["cuda", "llvm"]), ["sm_52 O2", "sm_52 llc"]);
    assert.equal(tab.text, text ?? "the llvm example");
  });
}

test("a change of language gives an example its own target where none was chosen", () => {
  const examples = EXAMPLES.with(0, { id: "old", document: { ...EXAMPLES[0].document, target: { sm: "sm_52" } } });
  assert.deepEqual(settingsAfter(new Tab(new FakeStorage(), { examples }).store, ["cuda"]), ["sm_100 O2"]);
});

test("a fix or a file that changes the language keeps the chosen sm and level", async () => {
  const { source, applyFix, openFiles } = new Tab(new FakeStorage()).store;
  const settings = () => [source.languageId.value, source.sm.value, source.opt.value];
  source.setTarget({ sm: "sm_52" });
  source.setOpt("O3");
  applyFix({ language: "cuda" });
  assert.deepEqual(settings(), ["cuda", "sm_52", "O3"]);
  await openFiles([new File(["define"], "f.ll")]);
  assert.deepEqual(settings(), ["llvm", "sm_52", "O3"]);
});

/** A tab in which the fix for "misspelt" has been chosen while "misspelt, and more" is being compiled. */
async function chooseOutdatedFix(timers) {
  timers.enable({ apis: ["setTimeout"] });
  const tab = new Tab(new FakeStorage());
  async function answer(...labels) {
    const patch = { source: tab.text.replace("misspelt", "mended") };
    timers.tick(100);
    tab.compiles.at(-1)({ status: "compile-error", diagnostics: labels.map((label) => ({ fix: { label, patch } })) });
    await nextTurn();
  }
  tab.type("misspelt");
  await answer("Mend");
  tab.type("misspelt, and more");
  tab.store.applyFix(tab.store.compiler.diagnostics.value[0].fix.patch);
  assert.equal(tab.text, "misspelt, and more");
  return { tab, answer };
}

test("a fix that is chosen while a compile is pending is made in the newer text", async ({ mock }) => {
  const { tab, answer } = await chooseOutdatedFix(mock.timers);
  await answer("Mend");
  tab.life.save();
  assert.deepEqual([tab.text, tab.listed], ["mended, and more", ["mended, and more"]]);
  tab.store.history.undo();
  assert.equal(tab.text, "misspelt, and more");
});

test("a fix that the newer text no longer has is not made, and that is said", async ({ mock }) => {
  const { tab, answer } = await chooseOutdatedFix(mock.timers);
  await answer("Another fix");
  assert.equal(tab.text, "misspelt, and more");
  assert.match(tab.store.notices.current.value.text, /no longer applies/);
});

test("typing on withdraws a fix that waits", async ({ mock }) => {
  const { tab, answer } = await chooseOutdatedFix(mock.timers);
  tab.type("misspelt, and much more");
  await answer("Mend");
  assert.equal(tab.text, "misspelt, and much more");
});
