import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { searchLessons, searchLoosely } from "../../src/model/search";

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
const ids = (query) => searchLessons([], examples, query).map(({ id }) => id);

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

test("a loose search leaves out one word, and puts what the rarest finds first", () => {
  const loosely = (query) => searchLoosely([], examples, query).map(({ id }) => id);
  assert.deepEqual(loosely("warp shfl quickly"), ["scan"]);
  assert.deepEqual(loosely("warp shfl"), ["scan", "sum"]);
  assert.deepEqual(loosely("quickly"), []);
});

const FOLDER = new URL("../../../../examples/", import.meta.url);
const read = (path) => readFileSync(new URL(path, FOLDER), "utf8");

/** The real gallery, as the server lists it. */
function readGallery() {
  const files = readdirSync(FOLDER, { recursive: true });
  const gallery = files.flatMap((path) => {
    const [, id] = /^(.*)\/source\.\w+$/.exec(path) ?? [];
    const fields = id && JSON.parse(read(`${id}/example.json`));
    const document = { language: "", source: id && read(path) };
    return id ? { ...fields, id, instructions: fields.expect.instructions, document } : [];
  });
  const tours = files
    .filter((path) => path.startsWith("tours/"))
    .map((path) => {
      const { stops, ...fields } = JSON.parse(read(path));
      return { ...fields, id: path, stopCount: stops.length, examples: stops.map((stop) => stop.example) };
    });
  return [tours, gallery.sort((a, b) => a.order - b.order)];
}

test("the words that people try find their lesson among the first four", () => {
  const [tours, gallery] = readGallery();
  const queries = {
    "warp-reduce": ["reduction", "reduce", "reductions", "warp-level reduction", "how to sum a warp", "shuffling"],
    print: ["printf", "printf()", "printing", "hello world"],
    coalescing: ["coalescing", "coalesce", "memory coalescing", "strided access"],
    "mixed-add": ["mixed-precision", "mixed precision", "fp16", "half"],
    race: ["data race", "data-race", "races", "race conditions"],
    "race-fixed": ["__syncthreads", "syncthreads", "synchronization", "barriers"],
    "flush-to-zero": ["denormal", "denormals", "subnormal", "flush-to-zero", "FTZ"],
    "tensor-tile": ["matrix multiply", "matrix multiplication", "matmul", "gemm", "tensor cores", "matrices"],
    histogram: ["histogram", "atomics", "atomicAdd"],
    "warp-scan": ["prefix sum", "prefix-sum", "scan", "scanning"],
    divergence: ["divergent", "diverge", "branching", "warp divergence"],
    "bank-conflicts": ["bank conflicts", "shared memory"],
    "off-by-one": ["out-of-bounds", "off-by-one", "buffer overflow"],
    "unset-register": ["uninitialised", "uninitialized"],
    "mixed-fma-bf16": ["bfloat16", "fused multiply-add"],
    "vector-add": ["vector addition", "saxpy"],
    "round-to-integer": ["float to int", "floor"],
    "tours/first-steps.json": ["tour", "tours", "tutorial", "first steps", "getting started", "beginner"],
    "tours/rounding.json": ["rounding tour", "guided rounding"],
    "tours/warps.json": ["warps", "reduction tour"],
  };
  const firstFour = (query) => searchLessons(tours, gallery, query).slice(0, 4);
  const missed = Object.entries(queries).flatMap(([id, tried]) =>
    tried.filter((query) => !firstFour(query).some((found) => found.id === id)),
  );
  assert.deepEqual(missed, []);
});
