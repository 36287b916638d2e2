import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { assertAccessible } from "./axe.js";
import { browserSuite } from "./harness.js";
import { markedLine } from "./playground.js";

const test = browserSuite();

const KERNEL = '#include "lib/twice.h"\n__global__ void k(int *y) {\n  y[1] = twice(y[5]);\n}';
const TWICE = "// Doubles.\n__device__ __noinline__ int twice(int x) {\n  return x * 2;\n}";
const DOCUMENT = { language: "cuda", source: KERNEL, files: [{ name: "lib/twice.h", source: TWICE }] };

const fileTabs = (page) => page.getByRole("tablist", { name: "Files" });
const tabNames = (page) => fileTabs(page).getByRole("tab").allTextContents();
const shownTab = (page) => fileTabs(page).getByRole("tab", { selected: true }).textContent();

async function name(playground, button, text) {
  await playground.click(button);
  await playground.control("File name").fill(text);
  await playground.press("Enter");
}

test("a missing header is added, and each file keeps its cursor, its undo and its errors", async (playground, {
  page,
}) => {
  await playground.write("cuda", KERNEL);
  assert.deepEqual(await tabNames(page), []);
  await playground.click("Add lib/twice.h");
  assert.deepEqual([await tabNames(page), await shownTab(page)], [["main.cu", "lib/twice.h"], "lib/twice.h"]);
  await playground.problems.getByRole("button", { name: /^main\.cu:3:\d+$/ }).waitFor();
  await playground.paste(TWICE);
  await playground.press("ArrowUp");
  await playground.press("End");
  await page.keyboard.type(" oops");
  await playground.view("main.cu");
  await playground.settled();
  assert.equal(await playground.editor.locator(".cm-lintRange-error").count(), 0);
  await assertAccessible(page, ".source-pane");

  await playground.problems
    .getByRole("button", { name: /^lib\/twice\.h:3:\d+$/ })
    .first()
    .click();
  await playground.editor.locator(".cm-lintRange-error").first().waitFor();
  await playground.press("ControlOrMeta+z");
  assert.equal(await playground.source(), TWICE);

  await name(playground, "Rename lib/twice.h", "../up.h");
  assert.match(await page.getByRole("dialog").getByRole("alert").textContent(), /inside the folder/);
  await playground.control("File name").fill("two.h");
  await playground.press("Enter");
  await playground.editor.focus();
  await page.keyboard.type("//");
  assert.equal(await playground.source(), TWICE.replace("2;", "2;//"));

  await playground.click("Remove two.h");
  assert.deepEqual(await tabNames(page), []);
  await playground.click("Undo open");
  await name(playground, "Add a file", "more.cu");
  await page.reload();
  await playground.settled();
  assert.deepEqual([await tabNames(page), await shownTab(page)], [["main.cu", "two.h", "more.cu"], "more.cu"]);
});

test("breakpoints, steps, the PTX and links lead to their file", async (playground, { page, server, visit }) => {
  await playground.open(await server.save(DOCUMENT));
  await playground.pick("Function", "_Z1kPi");
  await playground.output.getByText("shl").click();
  await playground.editor.getByText("Doubles").waitFor();
  await playground.toggleBreakpoint("source-editor", 3);
  await playground.view("main.cu");
  assert.equal(await page.locator("#source-editor .breakpoint").count(), 0);

  await playground.click("Run");
  assert.deepEqual([await shownTab(page), await markedLine(playground.editor)], ["lib/twice.h", "  return x * 2;"]);
  const link = await playground.share();
  await playground.editor.focus();
  await playground.press("Shift+F6");
  assert.deepEqual([await shownTab(page), await markedLine(playground.editor)], ["main.cu", "  y[1] = twice(y[5]);"]);
  assert.ok(await playground.editor.evaluate((editor) => editor === document.activeElement));

  for (const url of [link, link.replace("/s/", "/embed/")]) {
    const other = await visit(url);
    assert.deepEqual([await shownTab(other.page), await markedLine(other.editor)], ["lib/twice.h", "  return x * 2;"]);
    assert.equal(await other.page.locator("#source-editor .breakpoint").count(), 1);
  }
});

test("a folder is chosen or dropped, and downloaded again", async (playground, { page, server }) => {
  const folder = mkdtempSync(join(server.folder, "project-"));
  const sources = { "k.cu": KERNEL, "lib/twice.h": TWICE };
  for (const [path, text] of Object.entries({ ...sources, ".git/HEAD": "ref", "a.out": "\x7fELF" })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text.replaceAll("\n", "\r\n"));
  }
  const devtools = await page.context().newCDPSession(page);
  async function drop() {
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      const data = { items: [], files: [folder], dragOperationsMask: 1 };
      await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    }
  }
  await playground.pick("Language", "cuda");
  for (const open of [drop, () => page.locator("input[webkitdirectory]").setInputFiles(folder)]) {
    await open();
    await page.getByText("Opened k.cu and 1 more file. Left out, as no sources: .git/, a.out.").waitFor();
    await playground.click("Dismiss");
    assert.match(await playground.ptx(), /twice/);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), playground.click("Download all files")]);
  const unzipped = Object.entries(unzipSync(readFileSync(await download.path())));
  assert.deepEqual(Object.fromEntries(unzipped.map(([path, bytes]) => [path, strFromU8(bytes)])), sources);
});

test("nvcc is offered for what clang lacks, stepped, and compared with clang", async (playground, { page }) => {
  const body = "__global__ void k(int *y) {\n  y[1] = y[5] + 2;\n}";
  await playground.write("cuda", `#include <cuda/std/cstdint>\n${body.replace("int *", "cuda::std::int32_t *")}`);
  await playground.problems.getByRole("button", { name: /nvcc/ }).first().click();
  await playground.output.getByText("NVIDIA").first().waitFor();
  await playground.settled();
  assert.equal(await playground.control("Compiler").inputValue(), "nvcc");
  for (const lacked of [
    page.getByText("Keep calls"),
    playground.control("PTX version"),
    page.getByRole("tab", { name: "IR" }),
  ]) {
    assert.equal(await lacked.count(), 0);
  }
  await playground.paste(body);
  await playground.settled();
  await playground.click("Next line");
  assert.equal(await markedLine(playground.editor), "  y[1] = y[5] + 2;");

  await playground.click("Compare");
  assert.equal(await playground.control("Second side: Compiler").inputValue(), "clang");
  await playground.click("Check equivalence");
  assert.match(await page.locator(".verdict[data-verdict]").textContent(), /Same\./);
});
