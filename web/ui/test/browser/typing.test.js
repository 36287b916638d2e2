import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";

const test = browserSuite();

test("typing over a selection replaces it, in one step of undo", async (playground, { page }) => {
  const before = await playground.source();
  await playground.editor.press("ControlOrMeta+a");
  await page.keyboard.type("; new");
  assert.equal(await playground.source(), "; new");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await playground.source(), before);
});

test("an input method types over a selection", async (playground, { page }) => {
  const session = await page.context().newCDPSession(page);
  await playground.editor.press("ControlOrMeta+a");
  await session.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.insertText", { text: "日" });
  assert.equal(await playground.source(), "日");
});

test("typing goes on in another language just after a completion", async (playground, { page }) => {
  await playground.write("llvm", "call @");
  await page.keyboard.type("llvm.fab");
  await page.getByRole("option", { name: /^llvm\.fabs/ }).click();
  await playground.pick("Language", "ptx");
  await playground.editor.press("End");
  await page.keyboard.type(" llvm.");
  await page.waitForTimeout(300);
  assert.equal(await playground.source(), "call @llvm.fabs llvm.");
  assert.equal(await page.locator(".cm-tooltip-autocomplete").count(), 0);
});

test("typing over the selected output changes nothing", async (playground, { page }) => {
  const before = await playground.ptx();
  await playground.output.press("ControlOrMeta+a");
  await page.keyboard.type("x");
  assert.equal(await playground.ptx(), before);
});

/** Types in an empty editor, and gives its text once the keys have followed a pause. */
async function typeThenPress(playground, text, ...keys) {
  const { keyboard } = playground.page;
  await playground.editor.press("ControlOrMeta+a");
  await keyboard.insertText(text.slice(0, -4));
  await keyboard.type(text.slice(-4));
  // The list comes after a pause, and ignores keys for a moment more.
  await playground.page.waitForTimeout(250);
  for (const key of keys) {
    await keyboard.press(key);
  }
  return playground.source();
}

test("Enter and Tab take only a completion that was chosen", async (playground, { page }) => {
  await playground.write("llvm", "call @");
  await page.keyboard.type("llvm.fab");
  await page.getByRole("option", { name: /^llvm\.fabs/ }).waitFor();

  for (const text of [
    "; made with llvm",
    "call @llvm",
    "call @llvm.fabs",
    "call @llvm.sin.f32",
    "call @llvm.min.i32",
  ]) {
    assert.equal(await typeThenPress(playground, text, "Enter"), `${text}\n`);
  }
  for (const text of ["; made with llvm", "call @llvm.sin.f32"]) {
    assert.equal(await typeThenPress(playground, text, "Tab"), `  ${text}`);
  }
  for (const [text, keys, completed] of [
    ["call @llvm.fab", ["Enter"], /^call @llvm\.fabs$/],
    ["call @llvm.ctpp", ["Tab"], /^call @llvm\.ctpop$/],
    ["call @llvm.sin", ["ArrowDown", "Enter"], /^call @llvm\.sin\w+$/],
  ]) {
    await typeThenPress(playground, text);
    await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
    await page.waitForTimeout(100);
    for (const key of keys) {
      await page.keyboard.press(key);
    }
    assert.match(await playground.source(), completed);
  }
});
