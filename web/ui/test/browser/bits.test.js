import assert from "node:assert/strict";
import { assertAccessible } from "./axe.js";
import { browserSuite } from "./harness.js";

const test = browserSuite();

test("an argument's bits are the server's, and can be clicked", async (playground, { page }) => {
  const fact = (name) => page.locator(`.argument-bits [data-fact="${name}"]`).textContent();
  await playground.write("llvm", "define half @f(half %x) {\n  ret half %x\n}");
  await playground.click("Bits of x");
  // Just above a tie, by less than a double can hold.
  await playground.fill("Value of x", "2049.00000000000000000001");
  await playground.click("Run");
  assert.deepEqual(
    [await fact("hex"), await fact("exactly"), await playground.returned()],
    ["0x6801", "2050", "0x6801"],
  );

  await playground.click("smallest subnormal");
  assert.deepEqual([await fact("class"), await fact("exactly")], ["positive subnormal", "5.9604644775390625e-08"]);
  await playground.click("+∞");
  await playground.click("bit 15, sign: 0");
  assert.equal(await playground.control("Value of x").inputValue(), "-inf");
  await playground.press("End");
  await playground.press("Enter");
  assert.deepEqual(
    [await fact("class"), await playground.control("Value of x").inputValue()],
    ["signalling NaN", "0xfc01"],
  );
  await assertAccessible(page, ".arguments");
});

test("a buffer is pasted or filled, and a vector is a list", async (playground, { page }) => {
  async function returned() {
    await playground.click("Run");
    return page.locator(".returned-text").textContent();
  }
  await playground.write(
    "cuda",
    "struct float3 { float x, y, z; };\n__device__ float f(float *p, float3 v) { return p[2] + v.z; }",
  );
  await playground.fill("Value of v", "0, 0, 0.5");
  await page.evaluate(() => navigator.clipboard.writeText("10\r\n20\r\n30\r\n"));
  await playground.control("Value of p").press("ControlOrMeta+a");
  await playground.press("ControlOrMeta+v");
  assert.equal(await returned(), "30.5");

  await playground.pick("Contents of p", "ramp");
  await playground.fill("Fill p step", "100");
  assert.equal(await returned(), "200.5");
  await playground.pick("Contents of p", "random");
  await playground.fill("Fill p from", "1");
  assert.equal(await returned(), "1.5");
  await assertAccessible(page, ".arguments");
});
