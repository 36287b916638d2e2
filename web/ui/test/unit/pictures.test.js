import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { extremesOf, numbersOf, paint } from "../../src/model/heat";
import { layoutOf } from "../../src/model/layouts";
import { formulaOf } from "../../src/model/logic";
import { cellHex, describeTexel, surfaceSheet, usesOf } from "../../src/model/memory";
import { range } from "../../src/model/ranges";
import { runsOf } from "../../src/model/routing";

test("every lop3 formula gives its table", () => {
  const tables = runInNewContext(`[${range(256).map(formulaOf)}].join()`, { a: 0xf0, b: 0xcc, c: 0xaa });
  assert.deepEqual(
    tables.split(",").map((table) => table & 0xff),
    range(256),
  );
  assert.deepEqual([0x80, 0x96, 0xea, 0x0f].map(formulaOf), ["a & b & c", "a ^ b ^ c", "(a & b) | c", "~a"]);
});

test("runs of bits spell out the routing that they came from", () => {
  const bit = fc.oneof(fc.constant({ source: -1, bit: 0 }), fc.record({ source: fc.nat(1), bit: fc.nat(3) }));
  const property = fc.property(fc.array(bit, { maxLength: 32 }), (bits) => {
    const spelled = runsOf(bits).flatMap(({ low, high, source, from, stride }) =>
      range(high - low + 1).map((offset) => [source, from + offset * stride]),
    );
    assert.deepEqual(
      spelled,
      bits.map(({ source, bit }) => [source, bit]),
    );
  });
  fc.assert(property, { seed: 1 });
  const arithmeticShift = [2, 3, 4, 4, 4].map((from) => ({ source: 0, bit: from }));
  assert.deepEqual(
    runsOf(arithmeticShift).map(({ high, stride }) => [high, stride]),
    [
      [2, 1],
      [4, 0],
    ],
  );
});

test("a heat map reads memory as typed arrays do, and is lighter for more", () => {
  const arrays = {
    s8: Int8Array,
    u16: Uint16Array,
    s16: Int16Array,
    s32: Int32Array,
    b32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    s64: BigInt64Array,
  };
  const property = fc.property(fc.uint8Array({ minLength: 16, maxLength: 16 }), (bytes) => {
    for (const [type, Typed] of Object.entries(arrays)) {
      assert.deepEqual(numbersOf(layoutOf(type), bytes), Array.from(new Typed(bytes.buffer), Number));
    }
  });
  fc.assert(property, { seed: 1 });
  assert.deepEqual(extremesOf([Number.NaN, 3, -1, Number.POSITIVE_INFINITY]), [2, 1]);
  const pixels = paint(range(17), 17);
  const lightness = range(17).map(
    (at) => 0.2126 * pixels[at * 4] + 0.7152 * pixels[at * 4 + 1] + 0.0722 * pixels[at * 4 + 2],
  );
  assert.ok(lightness.slice(1).every((value, index) => value > lightness[index]));
});

const layers = {
  space: "global",
  address: 256,
  size: 48,
  type: "u16",
  surface: { geometry: "a2d", width: 3, height: 2, depth: 2, channels: 2 },
};

test("a texel's channels are found in its layer, and nothing is made up for bytes not read", () => {
  const chunks = [{ address: 256, bytes: Uint8Array.from(range(44)) }];
  assert.deepEqual(cellHex(chunks, surfaceSheet(layers, "u16", 1), 4), ["0x2928", "0x2b2a"]);
  assert.deepEqual(cellHex(chunks, surfaceSheet(layers, "u32", 1), 5), [""]);
});

test("a cell knows the lanes that touched any of its bytes", () => {
  const access = (lane, space, address, writes) => ({ lane, space, address, size: 4, reads: !writes, writes });
  const accesses = [
    access(0, "global", 4),
    access(1, "global", 8),
    access(2, "shared", 8),
    access(3, "global", 14, true),
  ];
  assert.deepEqual(usesOf(accesses, { space: "global", address: 8, size: 8 }), { read: 0b10, written: 0b1000 });
});

test("a surface access says which bounds it broke", () => {
  const texel = { lane: 2, size: 4, asked: [-4, 1, 5], landed: [0, 1, 1], outcome: "zeroed" };
  assert.equal(
    describeTexel(layers, texel, true),
    "Lane 2 asked for x = -4, y = 1, layer = 5 (x counts bytes, 4 to a texel). " +
      "That is outside: x goes from 0 to 8, and layer goes from 0 to 1. .zero dropped the store.",
  );
});
