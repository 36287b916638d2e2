import assert from "node:assert/strict";
import { test } from "node:test";
import { opcodesIn } from "../../src/editor/hover";

test("opcodes are told from operands, labels and comments", () => {
  for (const [line, names] of Object.entries({
    "\tld.shared::cta.b32 \t%r1, [tile];": ["ld.shared::cta.b32"],
    "loop: @!%p1 bra.uni loop; // add.u32": ["bra.uni"],
    "{ mov.b32 {lo, hi}, x; ret; }": ["mov.b32", "ret"],
    "  .reg .b32 add;": [],
    "  ld.param.b32 a,": ["ld.param.b32"],
    "/* sub */ exit;": ["exit"],
  })) {
    assert.deepEqual(
      opcodesIn(line).map(({ name }) => name),
      names,
    );
  }
});
