import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { anatomyOf, edgeValues } from "../../src/model/anatomy";
import { exactDecimal } from "../../src/model/decimals";
import { decode, FLOAT_FORMATS } from "../../src/model/floats";
import { abbreviate, formatBits, formatsFor } from "../../src/model/formats";
import { layoutOf, toHex } from "../../src/model/layouts";
import { parseNumber, spellNumber } from "../../src/model/numbers";

const SEEDED = { seed: 1, numRuns: 2000 };
const view = new DataView(new ArrayBuffer(8));
const patterns = (bits) => fc.bigInt(0n, 2n ** BigInt(bits) - 1n);

function asSingle(bits) {
  view.setUint32(0, Number(bits));
  return view.getFloat32(0);
}

function bitsOfDouble(value) {
  view.setFloat64(0, value);
  return view.getBigUint64(0);
}

const readBack = (text) => Number(text.replace("inf", "Infinity"));
const exactly = (type, bits, most) => exactDecimal(decode(FLOAT_FORMATS[type], bits), most);

test("bits read as the formats' tables say, in the server's spelling", () => {
  const table = [
    ["unsigned", "0xffffffffffffffff", "18446744073709551615"],
    ["signed", "0x8000", "-32768"],
    ["binary", "0x05", "0b00000101"],
    ["f16", "0x7bff", "65504"],
    ["f16", "0x0001", "5.9604645e-08"],
    ["f16", "0xffff3c00", "1"],
    ["bf16", "0x4049", "3.140625"],
    ["f32", "0x80000000", "-0"],
    ["f32", "0x00000001", "1e-45"],
    ["f32", "0x00800000", "1.1754944e-38"],
    ["f32", "0x7f7fffff", "3.4028235e+38"],
    ["f32", "0x4b800000", "16777216"],
    ["f32", "0x4b989680", "20000000"],
    ["f32", "0x4ceb79a3", "123456792"],
    ["f32", "0x5a0e1bca", "1e+16"],
    ["f32", "0x3727c5ac", "0.00001"],
    ["f32", "0x3727c5ab", "9.999999e-06"],
    ["b32", "0xfffffffe", "-2"],
    ["b8", "0xfe", "254"],
    ["f32", "0xffc00000", "nan"],
    ["tf32", "0x3f801fff", "1"],
    ["f64", "0x0000000000000001", "5e-324"],
    ["e4m3", "0x7e", "448"],
    ["e4m3", "0x7f", "nan"],
    ["e4m3", "0x01", "0.001953125"],
    ["e5m2", "0x7b", "57344"],
    ["e5m2", "0xfc", "-inf"],
    ["e3m2", "0x1f", "28"],
    ["e2m3", "0x1f", "7.5"],
    ["e2m1x2", "0xf1", "(0.5, -6)"],
    ["ue8m0", "0x80", "2"],
    ["f16x2", "0xc0003c00", "(1, -2)"],
    ["s16x2", "0x0001ffff", "(-1, 1)"],
    ["f32", "", ""],
  ];
  for (const [format, hex, text] of table) {
    assert.equal(formatBits(format, hex), text, `${format} ${hex}`);
  }
  assert.deepEqual(formatsFor(8), ["unsigned", "signed", "hex", "binary", "e4m3", "e5m2"]);
});

test("a number that is cut short keeps its exponent", () => {
  assert.deepEqual(
    ["1.1754944e-38", "0.123456789", "0.123456"].map((text) => abbreviate(text, 8)),
    ["1.1…e-38", "0.12345…", "0.123456"],
  );
});

test("an f32 is spelled with the fewest digits that read back, or as the whole number that it is", () => {
  const powersOfTwo = fc.bigInt(1n, 254n).map((exponent) => exponent << 23n);
  const property = fc.property(fc.oneof(patterns(32), powersOfTwo), (bits) => {
    const [value, text] = [asSingle(bits), formatBits("f32", toHex(bits, 32))];
    assert.equal(Math.fround(readBack(text)), value);
    if (/^-?\d+$/.test(text)) {
      assert.equal(BigInt(text), BigInt(value));
      return;
    }
    const digits = text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length;
    assert.ok(digits < 2 || Math.fround(Number(value.toPrecision(digits - 1))) !== value, text);
  });
  fc.assert(property, SEEDED);
});

test("a double is spelled and parsed as the platform does", () => {
  const property = fc.property(fc.double({ noNaN: true }), (value) => {
    assert.equal(readBack(formatBits("f64", toHex(bitsOfDouble(value), 64))), value);
  });
  fc.assert(property, SEEDED);
  const decimals = fc.tuple(patterns(90), fc.integer({ min: -360, max: 310 })).map((parts) => parts.join("e"));
  fc.assert(
    fc.property(decimals, (text) => parseNumber("f64", text) === bitsOfDouble(Number(text))),
    SEEDED,
  );
});

test("the exact decimal has every digit", () => {
  assert.equal(exactly("f32", 0x3dcccccdn), "0.100000001490116119384765625");
  assert.equal(exactly("f32", 0x7f7fffffn), "340282346638528859811704183484516925440");
  assert.equal(exactly("f32", 0x7f7fffffn, 5), "3.4028…e+38");
  assert.equal(exactly("f64", 1n), `${String(5n ** 1074n).replace(/^./, "$&.")}e-324`);
  // toFixed is exact, and a hundred places hold every f32 from 2^-19 up.
  const property = fc.property(fc.bigInt(0x36000000n, 0x60000000n), (bits) => {
    assert.equal(
      exactly("f32", bits),
      asSingle(bits)
        .toFixed(100)
        .replace(/\.?0+$/, ""),
    );
  });
  fc.assert(property, SEEDED);
});

test("a decimal is rounded once, to nearest even", () => {
  const table = [
    ["f16", "2049", 0x6800n],
    ["f16", "2051", 0x6802n],
    ["f16", "2049.00000000000000000001", 0x6801n],
    ["f16", "65519.999", 0x7bffn],
    ["f16", "65520", 0x7c00n],
    ["f16", "2.98023223876953125e-8", 0n],
    ["f16", "2.98023223876953126e-8", 1n],
    ["bf16", "−.1", 0xbdcdn],
    ["f32", "1.00000005960464477539062500000001", 0x3f800001n],
    ["f32", "-1e-999999999", 0x80000000n],
    ["f32", "1e999999999", 0x7f800000n],
    ["f32", "-Infinity", 0xff800000n],
    ["f32", "NaN", 0x7fffffffn],
    ["s8", "-0x10", 0xf0n],
    ["u8", "true", 1n],
    ["u8", "256", undefined],
  ];
  for (const [type, text, bits] of table) {
    assert.equal(parseNumber(type, text), bits, `${type} ${text}`);
  }
  const property = fc.property(fc.double({ min: 2 ** -160, max: 2 ** 130, noNaN: true }), (value) => {
    assert.equal(asSingle(parseNumber("f32", exactly("f64", bitsOfDouble(value)))), Math.fround(value));
  });
  fc.assert(property, SEEDED);
});

test("edited bits are spelled so that they parse to the same bits", () => {
  for (const [type, width] of Object.entries({ f16: 16, bf16: 16, f32: 32, f64: 64, s8: 8, b64: 64 })) {
    const property = fc.property(
      patterns(width),
      (bits) => parseNumber(type, spellNumber(type, toHex(bits, width), "1")) === bits,
    );
    fc.assert(property, { ...SEEDED, numRuns: 500 });
  }
  assert.equal(spellNumber("f32", "0x7fc00001", "1"), "0x7fc00001");
  assert.equal(spellNumber("u8", "0x03", "0x01"), "0x03");
});

test("a value is taken apart into its fields and class", () => {
  const { fields, facts } = anatomyOf(layoutOf("f16"), 0xc248n);
  assert.deepEqual(fields.map(Object.values), [
    ["sign", 15, 15, "−"],
    ["exponent", 14, 10, "16 − 15 = 1"],
    ["fraction", 9, 0, "0x248"],
  ]);
  assert.deepEqual(Object.fromEntries(facts), {
    class: "negative normal",
    scaled: "-1.5703125 × 2^1",
    exactly: "-3.140625",
  });
  const classOf = (type, bits) => anatomyOf(layoutOf(type), bits).facts[0][1];
  assert.deepEqual(
    [classOf("f32", 1n), classOf("f32", 0x7f800001n), classOf("f32", 0x7fc00000n), classOf("e4m3", 0x78n)],
    ["positive subnormal", "signalling NaN", "quiet NaN", "positive normal"],
  );
});

test("the edge values are those of the type", () => {
  const edges = (type) => edgeValues(layoutOf(type)).map(({ bits }) => Number(bits));
  assert.deepEqual(edges("f16"), [0, 0x8000, 1, 0x400, 0x3c00, 0x7bff, 0x7c00, 0xfc00, 0x7fff]);
  assert.deepEqual(edges("s8"), [0, 1, 0xff, 0x80, 0x7f]);
  assert.deepEqual(edges("u8"), [0, 1, 0x80, 0xff]);
});
