import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ApiError } from "../../src/api/errors";
import { createStore } from "../../src/store";

const toolchain = {
  languages: [{ id: "llvm", available: true, opts: ["llc"], defaultOpt: "llc" }],
  sms: [
    { name: "sm_35", minPtx: "3.2" },
    { name: "sm_100", minPtx: "8.6" },
  ],
  defaultSm: "sm_35",
};

const scalar = (type) => ({ name: "a", kind: "scalar", type, size: 4, default: { type, value: "1" } });

function built(ptx, params = [scalar("u32")]) {
  const functions = [{ name: "f", sourceName: "f", kernel: false, params }];
  return { status: "ok", ptx, lines: [], diagnostics: [], functions };
}

/** A store whose server answers only when, and in the order that, the test says. It ignores cancellation. */
function setUp(timers, launch) {
  const compiles = [];
  const requests = [];
  const connections = [];
  const later = (list, fields) => new Promise((resolve, reject) => list.push({ ...fields, resolve, reject }));
  const store = createStore({
    toolchain,
    examples: [],
    api: { compile: (program, signal) => later(compiles, { program, signal }) },
    connect() {
      connections.push({ closed: false, send: (request) => later(requests, request) });
      return connections.at(-1);
    },
  });
  store.restore({ document: { language: "llvm", source: "", launch } });

  function type(text) {
    store.source.setText(text);
    timers.tick(100);
    return compiles.at(-1);
  }
  return { store, compiles, requests, connections, type };
}

function answer(call, value) {
  call.resolve(value);
  return new Promise(setImmediate);
}

function storeTest(name, body) {
  test(name, ({ mock }) => {
    mock.timers.enable({ apis: ["setTimeout"] });
    return body(mock.timers);
  });
}

storeTest("whatever order answers come in, only the newest edit's is shown", async (timers) => {
  const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  const property = fc.asyncProperty(order, async (arrivals) => {
    const { store, type } = setUp(timers);
    const calls = ["0", "1", "2", "3"].map(type);
    assert.deepEqual(
      calls.map(({ signal }) => signal.aborted),
      [true, true, true, false],
    );
    let newestArrived = false;
    for (const index of arrivals) {
      await answer(calls[index], built(`ptx ${index}`));
      newestArrived ||= index === 3;
      assert.equal(store.compiler.build.value?.output.ptx, newestArrived ? "ptx 3" : undefined);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

storeTest("a busy server is asked again when it says to", async (timers) => {
  const { store, compiles, type } = setUp(timers);
  type("a").reject(new ApiError("busy", 1000));
  await new Promise(setImmediate);
  assert.equal(store.compiler.outage.value, "busy");
  assert.deepEqual(store.compiler.diagnostics.value, []);
  timers.tick(1000);
  await answer(compiles.at(-1), built("ptx"));
  assert.equal(store.compiler.outage.value, "");
  assert.equal(store.compiler.build.value.output.ptx, "ptx");
});

storeTest("an argument follows its parameter's type, and comes back with it", async (timers) => {
  const { store, type } = setUp(timers, { entry: "f", args: [{ type: "s32", value: "-7" }] });
  const args = () => store.snapshot.value.document.launch.args;
  await answer(type("broken"), { status: "compile-error", diagnostics: [] });
  assert.deepEqual(args(), [{ type: "s32", value: "-7" }]);
  await answer(type("int"), built("", [scalar("u32")]));
  assert.deepEqual(args(), [{ name: "a", type: "s32", value: "-7" }]);
  await answer(type("float"), built("", [scalar("f32")]));
  assert.deepEqual(args(), [{ name: "a", type: "f32", value: "1" }]);
  await answer(type("int again"), built("", [scalar("u32")]));
  assert.deepEqual(args(), [{ name: "a", type: "s32", value: "-7" }]);
});

storeTest("an argument stays with its parameter through insertions and renames", async (timers) => {
  const { store, type } = setUp(timers, { entry: "f", args: [{ type: "u32", value: "7" }] });
  const values = () => store.snapshot.value.document.launch.args.map(({ value }) => value);
  const named = (...names) => names.map((name) => ({ ...scalar("u32"), name }));
  await answer(type("1"), built("", named("a")));
  await answer(type("2"), built("", named("first", "a")));
  assert.deepEqual(values(), ["1", "7"]);
  await answer(type("3"), built("", named("first", "renamed")));
  assert.deepEqual(values(), ["1", "7"]);
});

storeTest("a state is never shown for arguments that it was not run with", async (timers) => {
  const { store, requests, type } = setUp(timers);
  await answer(type("a"), built("ptx"));
  await answer(requests[0], { type: "state", state: { step: 0 } });
  store.debug.run();
  await new Promise(setImmediate);
  store.form.setField(store.form.rows.value[0].slot, { form: "scalar", type: "u32", text: "2" });
  const [, oldRun, newStart] = requests;
  await answer(oldRun, { type: "state", state: { step: 9, result: {} } });
  assert.equal(store.debug.state.value, null);
  assert.equal(store.debug.shownState.value.step, 0);
  await answer(newStart, { type: "state", state: { step: 0 } });
  assert.equal(store.debug.state.value.step, 0);
});

storeTest("a dropped connection resumes at its step", async (timers) => {
  const { store, requests, connections, type } = setUp(timers);
  await answer(type("a"), built("ptx"));
  await answer(requests[0], { type: "state", state: { step: 5 } });
  connections[0].closed = true;
  store.debug.step();
  await answer(requests[1], { type: "state", state: { step: 5 } });
  assert.deepEqual(
    requests.slice(1).map((request) => [request.type, request.step ?? request.motion]),
    [
      ["start", 5],
      ["move", "step"],
    ],
  );
});

storeTest("a request that was lost with its connection is sent again", async (timers) => {
  const { store, requests, connections, type } = setUp(timers);
  const thread = { block: 1, index: 2 };
  await answer(type("a"), built("ptx"));
  await answer(requests[0], { type: "state", state: { step: 5, thread } });
  store.debug.step();
  await new Promise(setImmediate);
  connections[0].closed = true;
  await answer(requests[1], { type: "lost" });
  timers.tick(1);
  await new Promise(setImmediate);
  assert.deepEqual([requests[2].type, requests[2].step, requests[2].thread], ["start", 5, thread]);
  await answer(requests[2], { type: "state", state: { step: 5 } });
  await answer(requests[3], { type: "state", state: { step: 6 } });
  assert.deepEqual([store.debug.state.value.step, store.debug.error.value], [6, ""]);
});

storeTest("what a view watches comes with each move, and belongs to that state alone", async (timers) => {
  const { store, requests, type } = setUp(timers);
  const { debug } = store;
  const [lanes, refused] = [0, 8].map((from) => ({ type: "lanes", from, count: 8 }));
  await answer(type("a"), built("ptx"));
  await answer(requests[0], { type: "state", state: { step: 0 } });
  const unwatch = debug.watch([lanes, refused]);
  debug.step();
  await new Promise(setImmediate);
  assert.deepEqual(requests[1].looks, [lanes, refused]);
  await answer(requests[1], { type: "state", state: { step: 1 }, looks: [{ type: "lanes" }, { type: "error" }] });
  assert.deepEqual([debug.seen(lanes), debug.seen(refused)], [{ type: "lanes" }, undefined]);
  unwatch();
  debug.step();
  await new Promise(setImmediate);
  await answer(requests[2], { type: "state", state: { step: 2 } });
  assert.deepEqual([requests[2].looks, debug.seen(lanes)], [[], undefined]);
});

storeTest("a drag along the timeline skips the places that it has left", async (timers) => {
  const { store, requests, type } = setUp(timers);
  await answer(type("a"), built("ptx"));
  await answer(requests[0], { type: "state", state: { step: 0 } });
  for (const step of [1, 2, 3]) {
    store.debug.scrub(step);
  }
  await new Promise(setImmediate);
  await answer(requests[1], { type: "state", state: { step: 1 } });
  assert.deepEqual(
    requests.map(({ step }) => step),
    [0, 1, 3],
  );
});

storeTest("a PTX version too old for a new sm gives way to the lowest that works", (timers) => {
  const { source } = setUp(timers).store;
  source.setTarget({ ptx: "7.0" });
  source.setTarget({ sm: "sm_100" });
  assert.equal(source.ptxVersion.value, "");
  source.setTarget({ ptx: "10.0" });
  assert.equal(source.ptxVersion.value, "10.0");
});

storeTest("no mix of opening, undoing and redoing loses a document", (timers) => {
  const actions = fc.array(fc.constantFrom("open", "undo", "redo"), { maxLength: 15 });
  const property = fc.property(actions, (sequence) => {
    const { history, snapshot } = setUp(timers).store;
    const opened = [""];
    for (const [index, action] of sequence.entries()) {
      if (action === "open") {
        opened.push(`document ${index}`);
      }
      history[action]({ document: { language: "llvm", source: `document ${index}` } });
    }
    const reachable = [...history.earlier.value, snapshot.value, ...history.later.value];
    assert.deepEqual(reachable.map(({ document }) => document.source).sort(), opened.sort());
  });
  fc.assert(property, { seed: 1 });
});
