import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { keepUnchanged } from "../../src/model/unchanged";

test("whatever came before, the value is the new one", () => {
  // Few keys and leaves make the two alike.
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.constantFrom(null, 0, "", false),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("0", "a", "length"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const property = fc.property(value, value, (previous, next) => {
    const before = structuredClone(previous);
    assert.deepEqual(keepUnchanged(previous, structuredClone(next)), next);
    assert.deepEqual(previous, before);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("the parts that are equal are the old ones", () => {
  const previous = { registers: [{ hex: "0x01" }, { hex: "0x02" }], warp: { present: 1 } };
  const next = keepUnchanged(previous, { registers: [{ hex: "0x01" }, { hex: "0x03" }], warp: { present: 1 } });
  assert.ok(next.warp === previous.warp && next.registers[0] === previous.registers[0]);
  assert.deepEqual(next.registers[1], { hex: "0x03" });
});
