import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fieldOf, parseField, scalarTypes } from "../../src/model/fields";
import { geometryOf, parseExtents } from "../../src/model/geometry";
import { checkNumber } from "../../src/model/numbers";

const SEEDED = { seed: 1 };
const param = (kind, type, size) => ({ name: "p", sourceType: type, kind, type, size });
const pointer = param("buffer", "f32", 8);

test("numbers are taken as people write them", () => {
  const accepted = {
    u32: ["0", " 36 ", "0x80000001", "0XFF", "0b1010", "0xdead_beef", "4294967295", "+7", "007"],
    s8: ["-128", "127", "0xff", "−5", "-0x10"],
    b16: ["-1", "65535"],
    u64: ["18446744073709551615"],
    f32: ["1", "1.", ".5", "-0", "1e-30", "1E+3", "inf", "-Infinity", "NaN", "0x3f800001"],
  };
  for (const [type, texts] of Object.entries(accepted)) {
    for (const text of texts) {
      assert.equal(checkNumber(type, text), undefined, `${type} ${text}`);
    }
  }
});

test("a bad number is told what is wrong", () => {
  assert.equal(checkNumber("u8", " "), "Enter a value.");
  assert.equal(checkNumber("u8", "256"), "256 does not fit u8, which holds 0 to 255.");
  assert.equal(checkNumber("s16", "-32769"), "-32769 does not fit s16, which holds -32768 to 32767.");
  assert.equal(checkNumber("bf16", "0x3f800000"), "0x3f800000 has more than the 16 bits of bf16.");
  assert.match(checkNumber("u32", "1.5"), /“1.5” is not an integer/);
  assert.match(checkNumber("f32", "1,5"), /“1,5” is not a number/);
});

test("an integer is accepted exactly when its type can hold it", () => {
  const nearPowerOfTwo = fc.tuple(fc.bigInt(6n, 65n), fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n));
  const property = fc.property(fc.constantFrom(8, 16, 32, 64), nearPowerOfTwo, (bits, [power, offset, sign]) => {
    const value = sign * 2n ** power + offset;
    assert.equal(checkNumber(`u${bits}`, String(value)) === undefined, BigInt.asUintN(bits, value) === value);
    assert.equal(checkNumber(`s${bits}`, String(value)) === undefined, BigInt.asIntN(bits, value) === value);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test("a pasted list reads the same however it is punctuated", () => {
  for (const text of ["1, 2, 3", "1 2\t3", "1,2,3,", "[1, 2, 3]", "{ 1, 2, 3 };", "1\r\n2\r\n3\r\n", "1;2;3"]) {
    const { value } = parseField({ form: "values", type: "f32", text }, pointer);
    assert.deepEqual(value, { type: "f32", buffer: { values: ["1", "2", "3"] } }, text);
  }
});

test("a list names its bad element, and a gap is not skipped", () => {
  const errorOf = (text) => parseField({ form: "values", type: "u8", text }, pointer).error;
  assert.equal(errorOf("1, 300"), "Element 1: 300 does not fit u8, which holds 0 to 255.");
  assert.equal(errorOf("1, 2,, 4"), "Element 2: Enter a value.");
});

test("bytes are in memory order and must fill the parameter", () => {
  const parse = (text) => parseField({ form: "bytes", type: "bytes", text }, param("bytes", "bytes", 4));
  const one = Buffer.from(new Float32Array([1]).buffer).toString("base64");
  for (const text of ["00 00 80 3f", "0000803F", "0x00, 0x00, 0x80, 0x3f"]) {
    assert.equal(parse(text).value.base64, one, text);
  }
  assert.equal(parse("00 01").error, "The parameter takes 4 bytes, and this is 2.");
  assert.match(parse("0x3f800000").error, /lowest address first/);
});

test("any argument passes through the form unchanged", () => {
  const base64 = (constraints) => fc.uint8Array(constraints).map((bytes) => Buffer.from(bytes).toString("base64"));
  const digits = fc.nat().map(String);
  const argument = fc.oneof(
    digits.map((value) => ({ type: "u64", value })),
    base64({ minLength: 8, maxLength: 8 }).map((bytes) => ({ type: "bytes", base64: bytes })),
    base64({ minLength: 1 }).map((bytes) => ({ type: "u8", buffer: { base64: bytes } })),
    fc.array(digits, { minLength: 1 }).map((values) => ({ type: "u32", buffer: { values } })),
    fc.integer({ min: 1 }).map((count) => ({ type: "f16", buffer: { count } })),
    fc.array(digits, { minLength: 1 }).map((repeat) => ({ type: "u32", buffer: { count: 1e6, repeat } })),
    fc.constant({ type: "u16", surface: { geometry: "1d", width: 8 } }),
  );
  const property = fc.property(argument, (given) => assert.deepEqual(parseField(fieldOf(given), pointer).value, given));
  fc.assert(property, SEEDED);
});

test("a scalar may be written in any type of its source width", () => {
  assert.deepEqual(scalarTypes(param("scalar", "s8", 4)), ["u8", "s8", "b8"]);
  assert.deepEqual(scalarTypes(param("scalar", "b32", 4)), ["f32", "u32", "s32", "b32"]);
});

test("extents take one to three sizes", () => {
  assert.deepEqual(parseExtents("32").value, [32, 1, 1]);
  assert.deepEqual(parseExtents("(8 x 4)").value, [8, 4, 1]);
  for (const text of ["", "0", "-1", "1.5", "1,024", "1 2 3 4"]) {
    assert.match(parseExtents(text).error, /one to three sizes/, text);
  }
  assert.deepEqual(geometryOf({ block: [1, 4, 1] }), { grid: "1", block: "1, 4", sharedBytes: "0" });
});
