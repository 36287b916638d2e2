import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { manyRegisters, PTX_DIVERGE } from "./sources.js";

const test = browserSuite();

test("a diverged warp shows each lane's value, status and place", async (playground, { page, server }) => {
  await playground.open(
    await server.save({ language: "ptx", source: PTX_DIVERGE, launch: { grid: [2, 1, 1], block: [18, 2, 1] } }),
  );
  const row = async (name) => {
    await page.locator('.register-scroller[aria-busy="false"]').waitFor();
    return (await page.locator(`[data-register="${name}"] td[data-status]`).allTextContents()).slice(0, 5);
  };
  const statuses = () => page.locator("thead [data-status]").evaluateAll((all) => all.map((th) => th.dataset.status));
  const labels = () =>
    page
      .locator(".group-label")
      .evaluateAll((all) => all.map((at) => `${at.dataset.text}:${at.parentNode.textContent}`));
  await playground.view("Lanes");

  await playground.fill("Timeline", "6");
  await playground.pick("Read all registers", "signed");
  assert.deepEqual(await row("%v"), ["·", "·", "·", "-3", "-4"]);
  assert.deepEqual((await statuses()).slice(0, 5), ["exited", "inactive", "inactive", "active", "active"]);
  assert.deepEqual(await labels(), [
    "● lanes 3–31:  bar.warp.sync 0xfffffffe;",
    "○ lanes 1–2:  mov.b32 %v, 0x3c00c000;",
  ]);

  await playground.fill("Timeline", "8");
  await playground.pick("Read all registers", "hex");
  assert.deepEqual(await row("%v"), ["·", "0x3c00c000", "0x3c00c000", "0xfffffffd", "0xfffffffc"]);
  assert.deepEqual((await statuses()).slice(0, 5), ["exited", "active", "active", "waiting", "waiting"]);

  await page.locator('[data-register="%v"] td[data-status]').nth(4).click();
  await page.getByText("written here").waitFor();
  assert.deepEqual([await playground.step(), await playground.control("Selected lane").inputValue()], [6, "4"]);

  await playground.fill("Timeline", "8");
  await playground.fill("Selected lane", "31");
  const [cell, frame] = await Promise.all(
    ['[data-register="%lane"] td:text("0x0000001f")', ".register-scroller"].map((at) => page.locator(at).boundingBox()),
  );
  const heading = await page.locator('thead [aria-current="true"]:has-text("31")').boundingBox();
  assert.ok(cell.x === heading.x && cell.x > frame.x && cell.x + cell.width <= frame.x + frame.width + 1);
  await playground.fill("Selected lane", "1");
  await playground.view("Registers");
  await playground.click("hex: inspect %v");
  await playground.pick("Read %v", "f16x2");
  assert.deepEqual(await playground.registerCells('[data-register="%v"]'), ["0x3c00c000", "f16x2", "(-2, 1)"]);
  assert.deepEqual(await playground.registerCells('[data-register="%lane"]'), ["0x00000001", "hex", "0x00000001"]);

  await playground.fill("Selected block", "1");
  await playground.fill("Selected warp", "1");
  await playground.view("Special");
  const special = (name) => page.locator(`[data-special="${name}"] dd`).textContent();
  assert.deepEqual(await Promise.all(["%tid.x", "%tid.y", "%ctaid.x"].map(special)), ["15", "1", "1"]);
  assert.ok(await page.getByText("thread (15, 1)").isVisible());
});

test("of thousands of registers, only those in sight are drawn", async (playground, { page, server }) => {
  await playground.open(await server.save({ ...manyRegisters(3000), moment: { step: 2500 } }));
  assert.deepEqual(await playground.registerCells("[data-written=true]"), ["0x000009c3", "u32", "2499"]);
  assert.ok((await page.locator("[data-register]").count()) < 100);
  // Each of these sends only the registers that it changes.
  for (const key of ["F10", "F10", "F7"]) {
    await playground.press(key);
  }
  assert.deepEqual(await playground.registerCells("[data-written=true]"), ["0x000009c4", "u32", "2500"]);
  assert.deepEqual(await playground.registerCells('[data-register="%r2499"]'), ["0x000009c3", "u32", "2499"]);
  assert.deepEqual(await playground.registerCells('[data-register="%r2501"]'), ["not written yet"]);

  await page.locator(".register-scroller").evaluate((scroller) => {
    scroller.scrollTop = scroller.scrollHeight;
  });
  const [last, frame] = await Promise.all(
    ['[data-register="%r2999"]', ".register-scroller"].map((selector) => page.locator(selector).boundingBox()),
  );
  assert.ok(Math.abs(last.y + last.height - frame.y - frame.height) < 2);
});

test("a register is inspected in its own scope, and the current line is kept in sight", async (playground, {
  page,
  server,
}) => {
  // Lines that wrap make the editor misjudge the place of those that it has not drawn.
  const filler = Array.from(
    { length: 900 },
    (_, at) => `mov.u32 %r, 0; // ${"a long remark ".repeat(at % 3 ? 0 : at % 17)}`,
  );
  const source = [
    ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry k() {\n.reg .b32 %r;",
    "{ .reg .b32 t; mov.u32 t, 11; }\n{ .reg .f32 t; mov.f32 t, 2.5; }",
    ...filler,
    "}",
  ].join("\n");
  await playground.open(await server.save({ language: "ptx", source, moment: { step: 2 } }));
  await playground.click("f32: inspect t");
  assert.equal(await page.locator('.register-inspector [data-fact="hex"]').textContent(), "0x40200000");

  const lineInSight = () =>
    page.waitForFunction(() => {
      const [bar, frame] = [".line-current", ".cm-scroller"].map((at) =>
        document.querySelector(at).getBoundingClientRect(),
      );
      return bar.top >= frame.top && bar.bottom <= frame.bottom;
    });
  for (const step of ["800", "100", "500", "509"]) {
    await playground.fill("Timeline", step);
    await lineInSight();
  }
  await playground.click("Make this step taller");
  await lineInSight();
});

test("panes are resized by pointer and by keyboard, and stay so", async (playground, { page }) => {
  const width = async () => Math.round((await page.locator(".debugger-pane").boundingBox()).width);
  const bar = page.getByRole("separator", { name: "Width of the code" });
  await bar.hover();
  await page.mouse.down();
  await page.mouse.move(1366 / 2, 300);
  await page.mouse.up();
  assert.equal(await bar.getAttribute("aria-valuenow"), "50");
  const dragged = await width();
  await bar.press("ArrowLeft");
  const nudged = await width();
  assert.ok(nudged > dragged);
  await playground.open(page.url());
  assert.equal(await width(), nudged);

  await playground.press("?");
  assert.match(
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).textContent(),
    /Take back one instructionF7/,
  );
});
