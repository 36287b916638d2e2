import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { parseField, reform } from "../../src/model/fields";
import { parseList } from "../../src/model/lists";
import { createLaunchForm } from "../../src/store/launch";

const SEEDED = { seed: 1 };
const pointer = { name: "p", sourceType: "float*", kind: "buffer", type: "f32", size: 8 };
const number = (name, index) => ({
  name,
  kind: "scalar",
  type: "s32",
  size: 4,
  default: { type: "s32", value: `${index}` },
});
const taking = (names, more) => ({ name: "f", sourceName: "f", block: [32, 1, 1], params: names.map(number), ...more });
const valuesOf = (form) => Object.fromEntries(form.launch.value.args.map(({ name, value }) => [name, value]));

function open(launch, entry, warn = assert.fail) {
  const form = createLaunchForm({ warn }, () => {});
  form.load(launch && JSON.parse(JSON.stringify(launch)));
  form.setFunctions([entry]);
  return form;
}

function type(form, index, text) {
  const { slot, field } = form.rows.value[index];
  form.setField(slot, { ...field, text });
}

test("lists are read as the command line reads them", () => {
  const cases = JSON.parse(readFileSync(new URL("../../../../internal/app/cli/testdata/lists.json", import.meta.url)));
  for (const { type, text, values, error } of cases) {
    const parsed = parseList(type, text);
    assert.equal(parsed.value?.join(" "), values, `${text}: ${parsed.error}`);
    assert.ok(!error || parsed.error.includes(error), `${text}: ${parsed.error}`);
  }
});

test("a scalar may have its suffix", () => {
  assert.equal(parseField({ form: "scalar", type: "u32", text: " 1u" }, pointer).value.value, "1");
});

test("a list comes back after any other contents", () => {
  const forms = fc.array(fc.constantFrom("zeros", "ramp", "random", "repeat", "raw", "scalar", "bytes", "values"));
  const property = fc.property(fc.string(), forms, (text, others) => {
    const switched = (field, form) => reform(field, form, "f32", pointer);
    assert.equal([...others, "values"].reduce(switched, { form: "values", type: "f32", text }).text, text);
  });
  fc.assert(property, SEEDED);
});

test("values stay with their names in any order, live, in a draft and in a link", () => {
  const names = ["a", "b", "c", "d"];
  const property = fc.property(
    fc.shuffledSubarray(names, { minLength: 4 }),
    fc.subarray([0, 1, 2, 3]),
    (order, edited) => {
      const form = open(undefined, taking(names));
      for (const index of edited) {
        type(form, index, `${100 + index}`);
      }
      const before = valuesOf(form);
      const reopened = [form.saved.value, form.launch.value].map((launch) => open(launch, taking(order)));
      form.setFunctions([taking(order)]);
      assert.deepEqual([form, ...reopened].map(valuesOf), [before, before, before]);
    },
  );
  fc.assert(property, SEEDED);
});

test("a renamed parameter keeps its value, and a removed one is named", () => {
  const args = ["a", "b"].map((name, index) => ({ name, type: "s32", value: `${7 + index}` }));
  assert.deepEqual(valuesOf(open({ args }, taking(["x", "b"]))), { x: "7", b: "8" });
  const warnings = [];
  assert.deepEqual(valuesOf(open({ args }, taking(["b"]), (text) => warnings.push(text))), { b: "8" });
  assert.deepEqual(warnings, ["The saved argument “a” does not fit “f”, so it was left out."]);
});

test("a draft keeps text that is not valid, and a link gets none of the form", () => {
  const kernel = taking(["a"], { kernel: true });
  const form = open(undefined, kernel);
  form.setGeometry({ block: "16 x?" });
  assert.equal(open(form.saved.value, kernel).shape.value.text.block, "16 x?");
  form.load(form.saved.value);
  assert.equal("form" in form.launch.value, false);
});

test("a pasted kernel gets its own launch, and the form says what is guessed or overruled", () => {
  const form = open({ grid: [2], block: [8], args: [{ type: "s32", value: "5" }] }, taking(["n"], { kernel: true }));
  const proposal = { kernel: true, sourceName: "g", launchLine: 9, grid: [1], block: [256], guessed: ["grid"] };
  form.setFunctions([taking(["n", "m"], proposal)]);
  assert.deepEqual([form.launch.value.block, valuesOf(form)], [[256, 1, 1], { n: "0", m: "1" }]);
  assert.deepEqual(form.provenance.value, { guessed: ["grid"], overruled: [] });
  form.setGeometry({ grid: "4", block: "64" });
  type(form, 0, "3");
  assert.deepEqual(form.provenance.value, { guessed: [], overruled: ["block 256", "n 0"] });
});

test("a draft whose function is gone gives way to bare statements, and no value changes its type", () => {
  const half = { ...number("a", 0), type: "f16", size: 2, default: { type: "f16", value: "1" } };
  const form = open(undefined, { ...taking([]), name: "old", sourceName: "old", params: [half] });
  type(form, 0, "1.5");
  form.load(form.saved.value);
  form.setFunctions([taking(["a"]), { ...taking([]), name: "statements", sourceName: "statements" }], "statements");
  assert.equal(form.entry.value.name, "statements");
  form.choose("f");
  assert.deepEqual(form.launch.value.args, [{ name: "a", type: "s32", value: "0" }]);
});

test("a draft keeps what is typed for each function, also while the source has none", () => {
  const functions = [
    taking(["a"]),
    taking(["a"], { name: "k", sourceName: "k", kernel: true }),
    taking(["a"], { name: "m", sourceName: "m", kernel: true, launchLine: 9 }),
  ];
  for (const atReload of [functions, []]) {
    const form = open(undefined, functions[0]);
    form.setFunctions(functions);
    for (const [index, { name }] of functions.entries()) {
      form.choose(name);
      type(form, 0, `${70 + index}`);
    }
    form.setFunctions(atReload);
    form.load(JSON.parse(JSON.stringify(form.saved.value)));
    assert.equal("others" in form.launch.value, false);
    form.setFunctions(functions);
    const values = functions.map(({ name }) => {
      form.choose(name);
      return valuesOf(form).a;
    });
    assert.deepEqual(values, ["70", "71", "72"]);
  }
});
