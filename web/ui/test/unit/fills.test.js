import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fieldOf, parseField, reform } from "../../src/model/fields";
import { generate } from "../../src/model/fills";
import { splitList } from "../../src/model/lists";
import { vectorOf } from "../../src/model/vectors";

const pointer = { name: "p", sourceType: "ptr", kind: "buffer", type: "f32", size: 8 };
const byValue = (sourceType, size) => ({ name: "v", sourceType, kind: "bytes", type: "bytes", size });
const base64Of = (array) => Buffer.from(array.buffer).toString("base64");

test("a ramp is exact, and says where it leaves its type", () => {
  assert.deepEqual(generate({ from: "-0.1", step: "1e-1" }, "f64", 5).value, ["-0.1", "0", "0.1", "0.2", "0.3"]);
  assert.deepEqual(generate({ from: "9007199254740993", step: "-2" }, "u64", 2).value, [
    "9007199254740993",
    "9007199254740991",
  ]);
  assert.equal(
    generate({ from: "250", step: "3" }, "u8", 3).error,
    "Element 2: 256 does not fit u8, which holds 0 to 255.",
  );
  assert.equal(generate({ from: "0", step: "0.5" }, "s32", 3).error, "“step”: Write a whole number, such as 1.");
  assert.match(generate({ from: "0", step: "1" }, "f32", 1e9).error, /at most 65,536/);
});

test("random values follow their seed and stay within their bounds", () => {
  // The first output of SplitMix64 from seed 0, as its authors give it.
  const [first] = generate({ from: "0", to: "18446744073709551615", seed: "0" }, "u64", 1).value;
  assert.equal(BigInt(first), 0xe220a8397b1dcdafn);
  const draw = (type, from, to, seed) => generate({ from, to, seed }, type, 200).value.map(Number);
  assert.deepEqual(new Set(draw("s8", "-1", "1", "7")), new Set([-1, 0, 1]));
  assert.notDeepEqual(draw("f32", "0", "1", "1"), draw("f32", "0", "1", "2"));
  assert.ok(draw("f16", "-0.5", "2e1", "3").every((value) => value >= -0.5 && value <= 20));
  assert.equal(generate({ from: "2", to: "1", seed: "1" }, "f32", 1).error, "“to” is less than “from”.");
});

test("a fill keeps the buffer's length, takes a surface's, and can become a list", () => {
  const ramp = reform({ form: "values", type: "f32", text: "9, 9, 9" }, "ramp", "f32", pointer);
  const proposing = { ...pointer, default: { type: "f32", buffer: { values: ["9", "9", "9"] } } };
  assert.equal(reform(ramp, "values", "f32", proposing).text, "0, 1, 2");
  const surface = { geometry: "2d", size: "2 x 2", channels: 1 };
  assert.deepEqual(parseField({ ...ramp, surface }, pointer).value.surface.values, ["0", "1", "2", "3"]);
});

test("a pasted matrix is read row by row", () => {
  for (const text of ["[[1, 2],\n [3, 4]]", "{{1, 2,}, {3, 4,},};", "[[1 2]\n [3 4]]", "1,2\r\n3,4\r\n"]) {
    assert.deepEqual(splitList(text), ["1", "2", "3", "4"], text);
  }
});

test("a vector is known by its name and size", () => {
  assert.deepEqual(vectorOf(byValue("<2 x bfloat>", 4)), { type: "bf16", count: 2 });
  assert.deepEqual(vectorOf(byValue("const uchar4", 4)), { type: "u8", count: 4 });
  assert.deepEqual(vectorOf(byValue("__nv_bfloat162", 4)), { type: "bf16", count: 2 });
  for (const param of [byValue("half2", 8), byValue("Pair", 8), byValue("<8 x i1>", 1), byValue("float2x2", 16)]) {
    assert.equal(vectorOf(param), undefined, param.sourceType);
  }
});

test("a vector is a list of elements that loses no bit", () => {
  const param = byValue("float3", 16);
  const parse = (text) => parseField({ form: "vector", type: "f32", text }, param);
  assert.equal(parse("(1, 0.1, -inf)").value.base64, base64Of(Float32Array.of(1, 0.1, Number.NEGATIVE_INFINITY, 0)));
  assert.equal(parse("1, 2").error, "The vector has 3 elements, and this is 2.");
  const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
  const property = fc.property(fc.tuple(word, word, word, fc.constantFrom(0, 1)), (words) => {
    const given = { type: "bytes", base64: base64Of(Uint32Array.from(words)) };
    const field = fieldOf(given, param);
    assert.equal(field.form, words[3] === 0 ? "vector" : "bytes");
    assert.deepEqual(parseField(field, param).value, given);
  });
  fc.assert(property, { seed: 1 });
});
