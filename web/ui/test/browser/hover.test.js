import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";

const test = browserSuite();

test("hovering over an instruction says what it does and how far to trust it", async (playground, { page }) => {
  const card = page.locator(".instruction-card");
  await playground.output.getByText("add", { exact: true }).hover();
  const text = await card.textContent();
  assert.match(
    text,
    /^add\.rp\.f32\.f16Mixed precision.*\.rpround up.*equivalent sequence on hardwarefrom sm_100, PTX 8\.6$/,
  );

  await playground.write("ptx", ".version 7.0\n.target sm_80\n.func f() { .reg .f32 x;\nsin.approx.f32 x, x; }");
  await playground.editor.press("ControlOrMeta+i");
  await card.getByText("approximate", { exact: true }).waitFor();
});
