import assert from "node:assert/strict";
import { test } from "node:test";
import { Text } from "@codemirror/state";
import { highlightTree } from "@lezer/highlight";
import fc from "fast-check";
import { rangeOf } from "../../src/editor/diagnostics";
import { highlighter, languages } from "../../src/editor/languages";
import { linkLines } from "../../src/model/links";

function highlight(language, text) {
  const tokens = [];
  highlightTree(languages.get(language).parser.parse(text), highlighter, (from, to, classes) => {
    tokens.push(`${text.slice(from, to)}=${classes.replace("syntax-", "")}`);
  });
  return tokens.join(" ");
}

test("LLVM IR is highlighted", () => {
  assert.equal(
    highlight("llvm", "top: %x.1 = fadd fast half @g, 0xH3C00 ; sum"),
    "top:=label %x.1=variable fadd=keyword fast=modifier half=type @g=function 0xH3C00=number ; sum=comment",
  );
});

test("CUDA is highlighted, with comments across lines", () => {
  assert.equal(
    highlight("cuda", '__device__ float4 f(int n) { /* a\nb */ return 1e-3f + "//"; }'),
    '__device__=modifier float4=type f=function int=type /* a=comment b */=comment return=keyword 1e-3f=number "//"=string',
  );
});

test("a PTX opcode is known by its place", () => {
  assert.equal(
    highlight("ptx", "@!%p1 add.rp.f32 %r1, a, 0f3F800000;\n$L: ret;"),
    "@!%p1=label add=keyword .rp=modifier .f32=type %r1=variable a=function 0f3F800000=number $L:=label ret=keyword",
  );
});

test("every scanner gets through any text", () => {
  const pieces = fc.constantFrom(..."\"'\\/*;%@#!.:$ \n0xe-a😀");
  const property = fc.property(
    fc.constantFrom(...languages.values()),
    fc.string({ unit: pieces }),
    (language, text) => {
      assert.equal(language.parser.parse(text).length, text.length);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a diagnostic's columns count code points", () => {
  const text = Text.of(["first", "  /* 😀 */ %bad.name + 1"]);
  const marked = (place) => {
    const { from, to } = rangeOf(text, place);
    return text.sliceString(from, to);
  };
  assert.equal(marked({ line: 2, column: 11 }), "%bad.name");
  assert.equal(marked({ line: 2, column: 6, endColumn: 7 }), "😀");
  assert.equal(marked({ line: 2, column: 0 }), "/* 😀 */ %bad.name + 1");
  assert.equal(marked({ line: 9, column: 99 }), "");
});

test("the line map is grouped by source line", () => {
  assert.deepEqual(linkLines([0, 7, 3, 0, 7]), [
    { file: "", sourceLine: 3, ptxLines: [3], colour: 0 },
    { file: "", sourceLine: 7, ptxLines: [2, 5], colour: 1 },
  ]);
});
