import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { joinArguments, splitArguments } from "../../src/model/commandLine";
import { matchingEntries, verdictOf } from "../../src/model/program";
import { createStore } from "../../src/store";

const toolchain = { languages: [{ id: "cuda", opts: [] }], sms: [], defaultSm: "sm_90", programs: true, scheduler: 1 };
const ended = { status: "ok", exitCode: 0, stdout: "", stderr: "", diagnostics: [], findings: [] };
const execution = { ...ended, timeline: [], launches: [] };

/** A store whose socket answers only when the test says, and whose live compile never does. */
function setUp(saved) {
  const requests = [];
  const send = (request, tell) => new Promise((resolve) => requests.push({ ...request, tell, resolve }));
  const api = { compile: () => new Promise(() => {}) };
  const store = createStore({ toolchain, examples: [], api, connect: () => ({ closed: false, send }) });
  store.restore({ document: { language: "cuda", source: "int main() {}", ...saved } });
  return { store, requests };
}

function answer(request, reply) {
  request.resolve(reply);
  return new Promise(setImmediate);
}

const opening = (step, ptxHash) => ({
  type: "state",
  state: { step, ptxHash, thread: { block: 0, index: 0 }, stopped: "step", line: 0 },
  opened: { launch: { number: 3 }, compiled: { ptx: "ret;", ptxHash, lines: [], diagnostics: [] } },
});

test("arguments are split as a shell would, and any list comes back from its line", () => {
  const line = String.raw` -n=4  'a b' "c \"d\" \n" e\ f '' $HOME "open `;
  assert.deepEqual(splitArguments(line), ["-n=4", "a b", 'c "d" \\n', "e f", "", "$HOME", "open "]);
  const word = fc.string({ unit: fc.constantFrom(..."a '\"\\\té") });
  fc.assert(
    fc.property(fc.array(word), (words) => assert.deepEqual(splitArguments(joinArguments(words)), words)),
    { seed: 1 },
  );
});

test("only a clean end gets the tick", () => {
  const flaws = [
    { exitCode: 1 },
    { findings: [{}] },
    { timeline: [{ error: "cudaErrorInvalidValue" }] },
    { launches: [{ status: "fault" }] },
    ...["stopped", "limit", "fault", "unsupported", "compile-error"].map((status) => ({ status })),
  ];
  assert.equal(verdictOf(execution).look, "ok");
  for (const flaw of flaws) {
    assert.notEqual(verdictOf({ ...execution, ...flaw }).look, "ok", JSON.stringify(flaw));
  }
});

test("a launch's number finds that launch alone", () => {
  const entries = [1, 12, 120].map((launch) => ({ kind: "launch", call: "", summary: "Fold<<<1, 12>>>", launch }));
  assert.deepEqual([matchingEntries(entries, "#12"), matchingEntries(entries, " fold LAUNCH")], [[1], [0, 1, 2]]);
});

test("output keeps its order, and results are stale only while the program differs", async () => {
  const { store, requests } = setUp();
  const { run, stale } = store.program.execution;
  store.program.run();
  for (const [stream, text] of [
    ["stdout", "a"],
    ["stdout", "b"],
    ["stderr", "c"],
    ["stdout", "d"],
  ]) {
    requests[0].tell(0, { type: "output", stream, text });
  }
  await answer(requests[0], { type: "executed", execution: { ...execution, stdout: "abd", stderr: "c" } });
  assert.deepEqual(
    run.value.output.map(({ text }) => text),
    ["ab", "c", "d"],
  );
  store.program.setStdin("1");
  assert.deepEqual([stale.value, store.snapshot.value.document.program], [true, { stdin: "1" }]);
  store.program.setStdin("");
  assert.equal(stale.value, false);
});

test("opening another document stops the run, whose answer is then dropped", async () => {
  const { store, requests } = setUp();
  store.program.run();
  store.restore({ document: { language: "cuda", source: "" } });
  await answer(requests[0], { type: "executed", execution });
  assert.deepEqual([requests[1].type, store.program.execution.run.value], ["stop", null]);
});

test("a link opens its launch with no run before it, and an edit leaves the launch without running anything", async () => {
  const moment = { launch: 3, step: 7, ptxHash: "h", scheduler: 1 };
  const { store, requests } = setUp({ moment, program: { args: ["a b"] }, breakpoints: { ptx: [1] } });
  const [{ type, document, step }] = requests;
  assert.deepEqual([type, document.moment, document.program, step], ["start", { launch: 3 }, { args: ["a b"] }, 7]);
  assert.deepEqual(store.snapshot.value.document.moment, moment);
  await answer(requests[0], opening(7, "h"));
  assert.deepEqual([store.compiler.build.value.output.ptx, store.breakpoints.all.value], ["ret;", { ptx: [1] }]);
  store.source.setText("int main() { }");
  assert.deepEqual([store.program.inFront.value, store.snapshot.value.document.moment], [true, undefined]);
  assert.equal(requests.length, 1);
});

test("a moment in other PTX gives way to the launch's start", async () => {
  const { requests } = setUp({ moment: { launch: 3, step: 7, ptxHash: "old" } });
  await answer(requests[0], opening(7, "new"));
  assert.deepEqual([requests[1].type, requests[1].step], ["seek", 0]);
});
