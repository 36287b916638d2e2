import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";

const test = browserSuite();

const UNUSED_CALL = "__device__ void f() {\n  __nvvm_add_rn_sat_f(1.0f, 2.0f);\n}\n";

test("a vanished call comes back in one click, and a link remembers the switch", async (playground, { visit }) => {
  await playground.write("cuda", UNUSED_CALL);
  assert.doesNotMatch(await playground.ptx(), /add\.rn\.sat/);
  assert.match(await playground.problems.textContent(), /2:3.*left no instruction/);

  await playground.click("Keep calls");
  assert.match(await playground.ptx(), /add\.rn\.sat\.f32/);
  assert.equal(await playground.problems.count(), 0);

  const other = await visit(await playground.share());
  assert.ok(await other.control("Keep calls").isChecked());
  await other.control("Keep calls").uncheck();
  await other.settled();
  assert.doesNotMatch(await other.ptx(), /add\.rn\.sat/);
});

test("a bare call is stepped to its value, not its helper's", async (playground) => {
  await playground.write("cuda", "__device__ float tiny() { return 1e-30f; }\n__nvvm_add_rp_f(1.0f, tiny())");
  assert.match(await playground.ptx(), /add\.rp\.f32/);
  assert.ok(await playground.control("Keep calls").isChecked());
  assert.ok(await playground.control("Keep calls").isDisabled());
  await playground.stepToEnd();
  assert.equal(await playground.returned(), "0x3f800001");
});

test("HLSL is highlighted, runs with its own parameter names and shows its IR", async (playground, { page }) => {
  await playground.write("hlsl", "uint mirror(uint bits) {\n  return reversebits(bits);\n}\n");
  assert.equal(await playground.editor.locator(".syntax-type").first().textContent(), "uint");
  await playground.fill("Value of bits", "3");
  await playground.stepToEnd();
  assert.equal(await playground.returned(), "0xc0000000");
  await page.getByRole("tab", { name: "IR" }).click();
  assert.match(await playground.control("LLVM IR output").textContent(), /@llvm\.bitreverse/);
});
