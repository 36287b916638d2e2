import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { SCALE_KERNEL } from "./sources.js";

const test = browserSuite({ withoutToolkit: true });

test("without the toolkit, choosing nvcc says what to do, and clang still compiles", async (playground) => {
  await playground.write("cuda", SCALE_KERNEL);
  assert.deepEqual(await playground.control("Compiler").locator("option").allTextContents(), [
    "clang",
    "nvcc (not installed)",
  ]);
  await playground.pick("Compiler", "nvcc");
  assert.match(await playground.problems.textContent(), /no nvcc in .*--cuda-dir/);
  await playground.pick("Compiler", "clang");
  assert.equal(await playground.problems.count(), 0);
});
