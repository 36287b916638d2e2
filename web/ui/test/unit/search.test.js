import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { searchExamples } from "../../src/model/search";

const example = (id, title, instructions, description, source) => ({
  id,
  title,
  category: "Warps",
  instructions,
  description,
  document: { language: "cuda", source },
});
const examples = [
  example("sum", "Sum a warp", ["add.rn.f32.bf16"], "Like a scan, using `.sat`.", "__nvvm_add_rn_f(secret)"),
  example("scan", "A scan", ["shfl.sync.up.b32", "add.f16"], "", "call @llvm.nvvm.shfl.sync.up.i32()"),
];
const ids = (query) => searchExamples(examples, query).map(({ id }) => id);

test("every word must start a word of the title, text, category, instructions or intrinsics", () => {
  const found = {
    "": ["sum", "scan"],
    " WARPS ": ["sum", "scan"],
    scan: ["scan", "sum"],
    f16: ["scan"],
    ".f16": ["scan"],
    "bf16 .sat": ["sum"],
    "shfl.sync.up.b32;": ["scan"],
    "@llvm.nvvm.shfl": ["scan"],
    add_rn: ["sum"],
    __nvvm_add_rn_f: ["sum"],
    sin: [],
    secret: [],
    "shfl bf16": [],
  };
  for (const [query, wanted] of Object.entries(found)) {
    assert.deepEqual(ids(query), wanted, query);
  }
});

test("another word never finds more", () => {
  const word = fc.oneof(fc.constantFrom("add", "scan", "warp", "@", "."), fc.string());
  const narrows = (first, second) => ids(`${first} ${second}`).every((id) => ids(first).includes(id));
  fc.assert(fc.property(word, word, narrows), { seed: 1 });
});
