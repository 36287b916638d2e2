import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { align } from "../../src/components/compare/align.ts";
import { functionListing } from "../../src/components/compare/listing.ts";

function differences(first, second, names = ["", ""]) {
  const { a, b, changes } = align(first, second, names);
  return changes.map(({ fromA, toA, fromB, toB }) => [a.slice(fromA, toA), b.slice(fromB, toB)]);
}

const func = (name, body) => `.func ${name}(.param .b32 ${name}_a, .param .b32 ${name}_b)
{
.reg .b32 %r<12>;
.reg .pred %p<3>;
ld.param.b32 %r1, [${name}_a];
ld.param.b32 %r2, [${name}_b];
${body}
}`;

test("renumbering, comments, the header and the function's name are no difference", () => {
  const first = `.version 3.2\n.target sm_20\n${func("f", ".loc 1 2 3\nL1: sub.s32 %r3, %r1, %r2; // a\nbra L1;")}`;
  const second = `.version 8.0\n.target sm_35\n${func("g", ".loc 1 7 3\nM: sub.s32  %r2,%r1, /* b */ %r2x;\nbra M;")}`
    .replaceAll("%r2x", "%r10")
    .replace("%r2, [", "%r10, [");
  assert.deepEqual(differences(first, second, ["f", "g"]), []);
  assert.equal(align(first, second).changes.length, 2);
});

test("a banner on one side is marked, and counts only while comments do", () => {
  const [plain, bannered] = [func("f", "ret;"), `//\n// Made by a compiler\n\n${func("f", "ret;")}`];
  assert.equal(align(plain, bannered, ["f", "f"]).differences, 0);
  assert.equal(align(plain, bannered).differences, 1);
  assert.equal(align(plain, bannered.replace("ret;", "trap;"), ["f", "f"]).differences, 1);
});

test("swapped operands are a difference", () => {
  assert.deepEqual(differences(func("f", "sub.s32 %r3, %r1, %r2;"), func("f", "sub.s32 %r3, %r2, %r1;")), [
    ["sub.s32 %r3, %r1, %r2;\n", "sub.s32 %r3, %r2, %r1;\n"],
  ]);
});

test("an opcode is not the function that is spelled like it", () => {
  const [add, sub] = ["add", "sub"].map((name) => func(name, `${name}.s32 %r3, %r1, %r2;`));
  assert.equal(differences(add, sub, ["add", "sub"]).length, 1);
});

test("what only looks like renumbering or decoration is a difference", () => {
  const bodies = [
    ["@%p1 mov.b32 %r1, 0;\nst.b32 [0], %r1;", "@%p1 mov.b32 %r2, 0;\nst.b32 [0], %r2;"],
    ["{\n}\nst.b32 [0], %r1;", "{\n}\nst.b32 [0], %r2;"],
    ["{ .reg .b32 %r1; mov.b32 %r1, 0; }\nst.b32 [0], %r1;", "{ .reg .b32 %r5; mov.b32 %r1, 0; }\nst.b32 [0], %r1;"],
    [".reg .b32 t; mov.b32 t, 1;", ".reg .b32 t; mov.b32 t, 2;"],
    [".reg .b32 t;\n.reg .b64 u;\nld.b8 t, [0];", ".reg .b32 u;\n.reg .b64 t;\nld.b8 t, [0];"],
    ["/* // */ mov.b32 %r1, 1;", "/* // */ mov.b32 %r1, 2;"],
    ['.pragma "//"; mov.b32 %r1, 1;', '.pragma "//"; mov.b32 %r1, 2;'],
    [".loc 1 2 3 mov.b32 %r1, 1;", ".loc 1 2 3 mov.b32 %r1, 2;"],
    ["mov.b32 %r1, %envreg1;", "mov.b32 %r1, %envreg2;"],
    ["ld.b32 %r1, [table1];", "ld.b32 %r1, [table2];"],
    ["ld.param.b32 %r3, [f_a];", "ld.param.b32 %r3, [f_b];"],
    [".local .b8 depot0[4];", ".local .b8 depot1[8];"],
  ];
  const headers = [
    [".address_size 32", ".address_size 64"],
    [".target sm_20", ".target sm_20, texmode_independent"],
  ];
  for (const [first, second] of [...bodies.map((pair) => pair.map((body) => func("f", body))), ...headers]) {
    assert.notDeepEqual(differences(first, second), [], second);
  }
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

test("a function is listed alone, or with all that it uses", () => {
  const ptx = `.func f(); .global .u32 x = 1, y;
.func h() { ld.u32 r, [y]; } .func unused() { }
.entry f() .pragma "nounroll";
{ { // }
call h; } } .func g() {}`;
  const own = '.entry f() .pragma "nounroll";\n{ { // }\ncall h; } }';
  assert.deepEqual(functionListing(ptx, "f", false), { text: own, lineNumbers: [3, 4, 5], name: "f" });
  assert.equal(functionListing(ptx, "f", true).text, `${own}\n.func h() { ld.u32 r, [y]; }\n.global .u32 x = 1, y;`);
  assert.equal(functionListing(ptx, "g", true).text, ".func g() {}");
  assert.equal(functionListing(ptx, "x", true), undefined);
});

test("a missing declaration is marked, and not the comment below it", () => {
  const body = ".reg .b64 %rd<3>;\n\n// %bb.0:\nret;";
  assert.deepEqual(differences(`{\n.reg .b32 %r<5>;\n${body}`, `{\n${body}`), [[".reg .b32 %r<5>;\n", ""]]);
});
