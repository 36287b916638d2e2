import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { markedLine } from "./playground.js";

const test = browserSuite();

test("a surface is given in the form, and a load is clamped to it", async (playground, { page }) => {
  await playground.write(
    "llvm",
    "define i32 @f(i64 %s, i32 %x, i32 %y) {\n  %r = call i32 @llvm.nvvm.suld.2d.i32.clamp(i64 %s, i32 %x, i32 %y)\n  ret i32 %r\n}",
  );
  await playground.fill("Size of s", "2x2");
  await page.getByText("This surface holds 4 values, and the contents are 12.").waitFor();
  await playground.fill("Value of s", "10 11 12 13");
  await playground.fill("Value of x", "400");
  await playground.fill("Value of y", "1");
  await playground.click("Run");
  assert.equal(await playground.returned(), "0x0000000d");
  await playground.open(await playground.share());
  assert.equal(await playground.control("Size of s").inputValue(), "2 × 2");
});

test("a race stops the run on its instruction, and is reported with both its lines", async (playground, { page }) => {
  await playground.write(
    "cuda",
    "__global__ void k(int *x) {\n  __shared__ int s[32];\n  s[threadIdx.x] = 1;\n  x[threadIdx.x] = s[31 - threadIdx.x];\n}",
  );
  await playground.click("Run");
  const text = await page.getByRole("list", { name: "Findings" }).textContent();
  assert.match(
    text,
    /^Race in shared memory 32 timesHappens nextthread 0 reads 4 bytes at shared address.*thread 31 writes.*line 4 .* and line 3 /,
  );
  assert.match(await markedLine(playground.output), /ld\.shared/);
  const step = await playground.step();

  await playground.click("Restart");
  await playground.fill("Selected lane", "9");
  await playground.click(`Go to step ${step}`);
  assert.deepEqual([await playground.step(), await playground.control("Selected lane").inputValue()], [step, "0"]);
  await playground.click("Run");
  await playground.click(`Race in shared memory, at step ${step}`);
  assert.equal(await playground.step(), step);
});
