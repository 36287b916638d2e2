import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { PTX_SQUARE } from "./sources.js";

const test = browserSuite({ withoutLlvm: true });

test("without LLVM the page says what to install, and PTX still runs", async (playground, { page }) => {
  assert.match(await page.getByRole("complementary").textContent(), /only PTX input works.*LLVM 22/s);
  assert.equal(await playground.control("Language").inputValue(), "ptx");
  await playground.click("Run");
  assert.match(await playground.result.textContent(), /Returned/);

  await playground.write("ptx", PTX_SQUARE);
  await playground.fill("Value of x", "3");
  await playground.click("Run");
  assert.equal(await playground.returned(), "0x41100000");
});
