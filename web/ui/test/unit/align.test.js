import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { align, functionText } from "../../src/components/compare/align.ts";

function differences(first, second, names = ["", ""]) {
  const { a, b, changes } = align(first, second, names);
  return changes.map(({ fromA, toA, fromB, toB }) => [a.slice(fromA, toA), b.slice(fromB, toB)]);
}

const LOADS = "ld.param.b32 %r1, [f_param_0];\nld.param.b32 %r2, [f_param_1];\n";

test("renumbering, comments, the header and the function's name are no difference", () => {
  const first = `.target sm_20\n.reg .b32 %r<4>;\n${LOADS}sub.s32 %r3, %r1, %r2; // a`;
  const second =
    ".target sm_35\n.reg .b32 %r<12>;\nld.param.b32 %r10, [g_param_0];\nld.param.b32 %r1, [g_param_1];\nsub.s32 %r2, %r10, %r1;";
  assert.deepEqual(differences(first, second, ["f", "g"]), []);
  assert.equal(align(first, second).changes.length, 1);
});

test("swapped operands are a difference", () => {
  assert.deepEqual(differences(`${LOADS}sub.s32 %r3, %r1, %r2;`, `${LOADS}sub.s32 %r3, %r2, %r1;`), [
    ["sub.s32 %r3, %r1, %r2;\n", "sub.s32 %r3, %r2, %r1;\n"],
  ]);
});

test("both texts keep every line, and what lies between changes has one length", () => {
  const line = fc.constantFrom("ret;", "", "mov.b32 %r1, %r22;", "mov.b32 %r333, %r1;", "}", "// note");
  const text = fc.array(line, { minLength: 1 }).map((lines) => lines.join("\n"));
  const property = fc.property(text, text, (first, second) => {
    const { a, b, changes } = align(first, second, ["", ""]);
    assert.deepEqual([a.replace(/ +$/gm, ""), b.replace(/ +$/gm, "")], [`${first}\n`, `${second}\n`]);
    const growth = changes.reduce((sum, { fromA, toA, fromB, toB }) => sum + (toB - fromB) - (toA - fromA), 0);
    assert.equal(a.length + growth, b.length);
  });
  fc.assert(property, { seed: 1 });
});

test("a function ends at its own closing brace", () => {
  assert.equal(functionText("x\n.func f()\n{\n{ // }\n}\n}\n.func g() {}", 2), ".func f()\n{\n{ // }\n}\n}");
});

test("a missing declaration is marked, and not the comment below it", () => {
  const body = ".reg .b64 %rd<3>;\n\n// %bb.0:\nret;";
  assert.deepEqual(differences(`{\n.reg .b32 %r<5>;\n${body}`, `{\n${body}`), [[".reg .b32 %r<5>;\n", ""]]);
});
