import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { markedLine } from "./playground.js";

const test = browserSuite();

test("a surface is given in the form, and a load is clamped to it", async (playground, { page, visit }) => {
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
  const shared = await visit(await playground.share());
  assert.equal(await shared.control("Size of s").inputValue(), "2 × 2");
});

test("a race stops the run on its instruction, and is reported with both its lines", async (playground, { page }) => {
  await playground.write(
    "cuda",
    "__global__ void k(int *x) {\n  __shared__ int s[32];\n  s[threadIdx.x] = 1;\n  x[threadIdx.x] = s[31 - threadIdx.x];\n}",
  );
  await playground.click("Run");
  const text = await page.getByRole("list", { name: "Findings" }).textContent();
  assert.match(text, /^Race 32 timesHappens nextthread 0 reads .*thread 31 .*line 4 .* and line 3 /);
  assert.match(await markedLine(playground.output), /ld\.shared/);
  const step = await playground.step();

  await playground.click("Restart");
  await playground.fill("Selected lane", "9");
  await playground.click(`Go to step ${step}`);
  assert.deepEqual([await playground.step(), await playground.control("Selected lane").inputValue()], [step, "0"]);
  await playground.click("Run");
  await playground.click(`Race, at step ${step}`);
  assert.equal(await playground.step(), step);
});

test("a run with findings ends without a tick, and shows them above its result", async (playground, { page }) => {
  const kernel = (barrier) =>
    `__global__ void k(int *x) {\n  __shared__ int s[32];\n  s[threadIdx.x] = 1;${barrier}\n  x[threadIdx.x] = s[31 - threadIdx.x];\n}`;
  await playground.write("cuda", kernel(""));
  await playground.click("Run");
  await playground.click("Run");
  assert.match(await playground.result.textContent(), /Ended with 1 finding/);
  assert.equal(await page.locator(".callout.ok").count(), 0);
  const [findings, result] = await Promise.all(
    [page.locator(".findings"), playground.result].map((part) => part.boundingBox()),
  );
  assert.ok(findings.y < result.y);

  await playground.write("cuda", kernel(" __syncthreads();"));
  await playground.click("Run");
  assert.equal(await playground.result.locator(".callout.ok").textContent(), "Ran to the end.");
});

test("a negative integer of IR is returned as one, with its unsigned reading beside it", async (playground, {
  page,
}) => {
  await playground.write("llvm", "define i32 @f() {\n  %r = sub i32 1, 3\n  ret i32 %r\n}");
  await playground.click("Run");
  assert.equal(await page.locator(".returned-text").textContent(), "-2");
  assert.match(await playground.result.textContent(), /4294967294, read as unsigned/);
});
