import assert from "node:assert/strict";
import { test } from "node:test";
import { readDraft, writeDraft } from "../../src/store/draft";

function storage(quota = Number.POSITIVE_INFINITY) {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem(key, value) {
      if (value.length > quota) {
        throw new RangeError("quota");
      }
      items.set(key, value);
    },
  };
}

const snapshot = (source) => ({ document: { language: "ptx", source } });
const draft = (source, earlier = []) => ({ current: snapshot(source), earlier: earlier.map(snapshot), later: [] });

test("a draft of the first format stays readable", () => {
  const host = { sessionStorage: storage(), localStorage: storage() };
  const stored = '{"current":{"document":{"language":"ptx","source":"kept"}},"earlier":[],"later":[]}';
  host.localStorage.setItem("ptxplay.draft.v1", stored);
  assert.deepEqual(readDraft(host), draft("kept"));
});

test("each tab reloads its own draft, and a new tab takes the latest", () => {
  const localStorage = storage();
  const [first, second, fresh] = [1, 2, 3].map(() => ({ sessionStorage: storage(), localStorage }));
  writeDraft(first, draft("first"));
  writeDraft(second, draft("second"));
  assert.deepEqual(readDraft(first), draft("first"));
  assert.deepEqual(readDraft(fresh), draft("second"));
});

test("a damaged draft is no draft", () => {
  for (const stored of ["{", "null", '{"current":{"document":{}},"earlier":[],"later":[]}']) {
    const host = { sessionStorage: storage(), localStorage: storage() };
    host.localStorage.setItem("ptxplay.draft.v1", stored);
    assert.equal(readDraft(host), undefined);
  }
});

test("when space is short, the oldest history goes first", () => {
  const host = { sessionStorage: storage(500), localStorage: storage(500) };
  assert.equal(writeDraft(host, draft("now", ["x".repeat(500), "recent"])), true);
  assert.deepEqual(readDraft(host), draft("now", ["recent"]));
  assert.equal(writeDraft(host, draft("x".repeat(500))), false);
});
