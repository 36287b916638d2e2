import assert from "node:assert/strict";
import { test } from "node:test";
import { ensureSyntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { completeFrom } from "../../src/editor/completion";
import { languageSupport } from "../../src/editor/languages";

const NAMES = [{ name: "llvm.fabs" }, { name: "__nvvm_fabs_f" }];

function offer(language, doc, explicit = false) {
  const state = EditorState.create({ doc, extensions: languageSupport(language) });
  ensureSyntaxTree(state, doc.length, 60_000);
  return completeFrom(NAMES, language)({ state, pos: doc.length, explicit });
}

const IN_C = [
  "// see __nvvm_",
  "/* see\n\n __nvvm_",
  "// see \\\n __nvvm_",
  'f("a \\" __nvvm_',
  'asm(R"x(\n )" __nvvm_',
  "é__nvvm_",
];

test("nothing is offered in comments, strings and other names", () => {
  const texts = {
    llvm: [
      "; made with llvm",
      "/* a\nllvm.",
      '!0 = !{!"llvm.',
      '@s = constant c"llvm',
      "!llvm.",
      "%a-llvm",
      "@my$llvm",
    ],
    cuda: [...IN_C, "#include <__nv", "#error no __nvvm_"],
    hlsl: IN_C,
  };
  for (const [language, docs] of Object.entries(texts)) {
    for (const doc of docs) {
      assert.deepEqual([offer(language, doc), offer(language, doc, true)], [null, null], doc);
    }
  }
});

test("names are offered again once a comment or string has ended", () => {
  for (const doc of ["; a\ncall @llvm.", "/* a */ llvm.", 'call asm ";" @llvm.']) {
    assert.ok(offer("llvm", doc), doc);
  }
  for (const doc of [
    "// a\n__nv",
    "// a \\\n\n__nv",
    "/* a\n*/ __nv",
    'f("//", __nv',
    'f(R"(\n")", __nv',
    "'\"' + __nv",
  ]) {
    assert.ok(offer("cuda", doc), doc);
  }
});

test("the list closes when the word turns into another name", () => {
  const { validFor } = offer("cuda", "__nv");
  assert.deepEqual(["__nvvm_f", "__nv_bfloat16"].map(validFor), [true, false]);
});
