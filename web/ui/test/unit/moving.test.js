import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { followLines, holdsInstruction } from "../../src/model/breakpoints";
import { shortenedRow } from "../../src/model/registers";
import { coordinatesOf, describeLanes, exitedLanes } from "../../src/model/warp";

test("a breakpoint stays on its line through any insertions and deletions of others", () => {
  const lines = fc.array(fc.constantFrom("", "a", "b", "}"), { maxLength: 6 });
  const property = fc.property(lines, lines, lines, lines, (above, below, newAbove, newBelow) => {
    const before = [...above, "marked", ...below].join("\n");
    const after = [...newAbove, "marked", ...newBelow].join("\n");
    assert.deepEqual(followLines([above.length + 1], before, after), [newAbove.length + 1]);
  });
  fc.assert(property, { seed: 1 });
});

test("a breakpoint outlives typing on its line and the renumbering of registers, but not its line's removal", () => {
  assert.deepEqual(followLines([2], "a\nb\nc", "a\nbx\nc"), [2]);
  assert.deepEqual(followLines([2], "a\nbx\nc", "a\nb\nx\nc"), [2]);
  assert.deepEqual(followLines([2, 3], "a\nb\nc", "a\nc"), [2]);
  assert.deepEqual(followLines([2], "a\nb\nc", "a\nc"), []);
  assert.deepEqual(followLines([2], "ld %r1;\nxor %r2, %r1;", "ld %r1;\nneg %r2, %r1;\nxor %r3, %r2;"), [3]);
});

test("only a line with an instruction can stop a run", () => {
  const instructions = [
    "\tret;",
    "@%p1 bra L;",
    "bra L;",
    "done: exit;",
    "{ .reg .b32 t; mov.b32 t, 1; }",
    "call (r),",
  ];
  const others = ["", "// add.s32 a;", "$L__BB0_1:", "again:", "{", ".reg .b32 %r<3>;", "\t.param .b32 f_param_0"];
  assert.deepEqual([...instructions, ...others].filter(holdsInstruction), instructions);
});

test("lanes and threads are named", () => {
  assert.deepEqual([0x80000000, 0xffffffff, 0x100f3, 0xaaaaaaaa].map(describeLanes), [
    "lane 31",
    "lanes 0–31",
    "lanes 0–1, 4–7, 16",
    "lanes 1, 3, …, 31",
  ]);
  assert.equal(exitedLanes({ present: 0xffffffff, groups: [{ lanes: 0xff }, { lanes: 0xf00 }] }), 0xfffff000);
  assert.deepEqual([coordinatesOf(5, [8, 1, 1]), coordinatesOf(23, [4, 3, 2])], ["5", "(3, 2, 1)"]);
});

test("the lane grid shortens long integers only where no difference is hidden", () => {
  assert.deepEqual(shortenedRow(["7696581394432", "", "7696581394436"]), ["…94432", "", "…94436"]);
  for (const whole of [["7696581394432", "8696581394432"], ["4294967295"]]) {
    assert.deepEqual(shortenedRow(whole), whole);
  }
});
