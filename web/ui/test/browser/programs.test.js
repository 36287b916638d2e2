import assert from "node:assert/strict";
import { assertAccessible } from "./axe.js";
import { browserSuite } from "./harness.js";

const test = browserSuite();

/** One build serves most tests: its first argument chooses what it does. */
const source = `#include <cstdio>
#include <cstring>
#include "step.cuh"
int main(int argc, char **argv) {
  int v[4] = {1, 2, 3, 4}, *d_v, rounds = 0;
  scanf("%d", &rounds);
  cudaMalloc(&d_v, sizeof v);
  cudaMemcpy(d_v, v, sizeof v, cudaMemcpyHostToDevice);
  for (int i = 0; i < rounds; i++) bump<<<1, 4>>>(d_v, 10);
  if (!strcmp(argv[1], "over run")) bump<<<1, 5>>>(d_v, 1);
  if (!strcmp(argv[1], "wide")) bump<<<1, 2000>>>(d_v, 1);
  cudaMemcpy(v, d_v, sizeof v, cudaMemcpyDeviceToHost);
  printf("<b>%d</b>\\n", v[3]);
  fflush(stdout);
  fprintf(stderr, "done\\n");
  for (volatile bool spins = !strcmp(argv[1], "spin"); spins;) {}
  return !strcmp(argv[1], "fail") * 3;
}`;
const files = [{ name: "step.cuh", source: "__global__ void bump(int *v, int by) {\n  v[threadIdx.x] += by;\n}" }];
const documentOf = (mode, stdin) => ({ language: "cuda", source, files, program: { args: [mode], stdin } });

const status = (page) => page.locator(".program-status").textContent();
const cursorLine = (page) =>
  page.evaluate(() => getSelection().anchorNode.parentElement.closest(".cm-line").textContent);

async function run(playground, server, mode, stdin) {
  await playground.open(await server.save(documentOf(mode, stdin)));
  await playground.click("Run program");
}

test("a program runs, and a launch of it is stepped, shared and left", async (playground, { page, server, visit }) => {
  assert.equal(await page.getByRole("button", { name: "Run program" }).count(), 0);
  await run(playground, server, "plain", "3");
  assert.equal(await page.locator(".program-status .callout.ok").textContent(), "Exit code 0");
  assert.deepEqual(await page.locator(".program-output span").allTextContents(), ["<b>34</b>\n", "done\n"]);
  assert.equal(await page.locator(".stderr").textContent(), "done\n");
  const calls = page.getByRole("list", { name: "Calls" }).getByRole("listitem");
  const kinds = await calls.evaluateAll((rows) => rows.map((row) => row.dataset.kind));
  assert.deepEqual(kinds, ["allocate", "copy", "launch", "launch", "launch", "copy"]);
  await calls.first().getByRole("button", { name: "line 7" }).click();
  assert.match(await cursorLine(page), /cudaMalloc/);
  await assertAccessible(page);

  await playground.control("Step launch 2").press("Enter");
  await playground.settled();
  assert.match(await playground.ptx(), /ld\.param\.u64/);
  assert.match(await playground.source(), /^__global__ void bump/);
  assert.deepEqual(await page.locator(".passed dd").allTextContents(), ["d_v", "10"]);
  await playground.press("F8");
  await playground.press("F7");
  await playground.view("Memory");
  const cells = ({ page }) => page.locator(".machine-view").getByRole("gridcell").allTextContents();
  await page.locator(".machine-view").getByRole("gridcell", { name: "24" }).waitFor();
  assert.deepEqual(await cells(playground), ["W21", "W22", "W23", "W24"]);
  await assertAccessible(page);

  const link = await playground.share();
  await server.kill();
  await server.revive();
  for (const url of [link, link.replace("/s/", "/embed/")]) {
    const other = await visit(url);
    await other.page.locator(".machine-view").getByRole("gridcell", { name: "24" }).waitFor();
    assert.equal(await other.step(), await playground.step());
    assert.match(await other.page.locator(".launch-number").textContent(), /^Launch 2/);
  }

  await playground.click("Next launch");
  assert.deepEqual([await page.locator(".launch-number").textContent(), await playground.step()], ["Launch 3 of 3", 0]);
  await playground.click("Back to the program");
  await page.locator('[aria-label="Step launch 3"]:focus').waitFor();
});

test("an edit marks the results, a reload keeps the input, and errors are on their lines", async (playground, {
  page,
  server,
}) => {
  await run(playground, server, "fail", "1");
  assert.equal(await page.locator(".program-status .callout.error").textContent(), "Exit code 3");
  await playground.fill("Arguments", "'two words'");
  assert.match(await status(page), /has changed/);
  assert.equal(await playground.control("Step launch 1").getAttribute("aria-disabled"), "true");
  await playground.open(page.url());
  assert.equal(await playground.control("Arguments").inputValue(), "'two words'");

  await playground.paste("int main() {\n  return missing;\n}");
  await playground.press("F8");
  assert.match(await status(page), /does not build/);
  assert.match(await playground.problems.textContent(), /^2:10.*missing/);
});

test("a finding leads to its line, or to its moment in its launch", async (playground, { page, server }) => {
  const findings = page.getByRole("region", { name: "Findings" });
  await run(playground, server, "wide", "0");
  assert.equal(await status(page), "Exit code 0, with 1 finding");
  assert.equal(await page.locator(".program-status .callout.warning").count(), 1);
  await findings.getByRole("button", { name: "line 11" }).click();
  assert.match(await cursorLine(page), /2000/);

  await run(playground, server, "over run", "1");
  await assertAccessible(page);
  await findings.getByRole("button", { name: /^Go to launch 2, step/ }).click();
  await playground.settled();
  assert.equal(await playground.control("Selected lane").inputValue(), "4");
  await playground.click("Step");
  assert.match(await playground.result.textContent(), /faulted.*step\.cuh:2/);
});

test("output shows while the program runs, and Stop keeps it", async (playground, { page, server }) => {
  await playground.open(await server.save(documentOf("spin", "1")));
  await page.getByRole("button", { name: "Run program" }).click();
  await page.locator(".stderr").waitFor();
  assert.match(await status(page), /^Running/);
  await playground.click("Stop");
  assert.equal(await status(page), "Stopped before its end");
  await playground.click("Step launch 1");
  assert.match(await page.locator(".launch-call").textContent(), /bump<<<1, 4>>>/);

  // The first key leaves the launch, and the editor keeps the rest.
  await playground.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("// typed");
  await playground.settled();
  assert.match(await playground.source(), /^\/\/ typed__global__/);
  assert.match(await status(page), /has changed/);
});

test(
  "thousands of launches are paged and searched on a phone",
  async (playground, { page, server }) => {
    await run(playground, server, "plain", "3000");
    assert.equal(await page.locator(".calls li").count(), 50);
    await playground.click("Last calls");
    await page.getByText("3,001 to 3,003 of 3,003").waitFor();
    await playground.fill("Search the timeline", "#2500");
    const overflows = () => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
    assert.equal(await overflows(), false);
    await playground.click("Step launch 2500");
    assert.equal(await overflows(), false);
    await playground.click("Back to the program");
    await page.locator('[aria-label="Step launch 2500"]:focus').waitFor();
    await assertAccessible(page);
  },
  { viewport: { width: 390, height: 844 } },
);

test("the tour leads from main into a launch and back", async (playground, { page, server }) => {
  await playground.open(`${server.url}?tour=program`);
  const at = (title) => page.locator('.tour[aria-busy="false"]').getByText(title, { exact: true }).waitFor();
  await at("main runs first");
  await playground.click("Step launch 1");
  await at("Inside the first launch");
  await playground.click("Next");
  await at("Two halves become one");
  await playground.click("Next");
  await at("Memory outlives a launch");
  assert.equal(await page.locator(".launch-number").textContent(), "Launch 2 of 6");
  await playground.click("Back to the program");
  await at("Back in main");
  assert.equal(await page.locator(".program-output").textContent(), "1 + ... + 64 = 2080\n");
});

test("a server that does not run programs says why", async (playground, { page, server }) => {
  const noPrograms = "The CUDA toolkit is not installed.";
  await page.route("**/api/v1/toolchain", async (route) => {
    const toolchain = await (await route.fetch()).json();
    await route.fulfill({ json: { ...toolchain, programs: false, noPrograms, nvcc: { missing: noPrograms } } });
  });
  await playground.open(server.url);
  await playground.click("Examples");
  await page.getByRole("button", { name: /^A vector sum, from main.*needs the CUDA toolkit/ }).click();
  await playground.settled();
  assert.equal(await status(page), noPrograms);
  await playground.click("Step a lone launch");
  assert.equal(await page.locator(".program-bar span").first().textContent(), noPrograms);
  await playground.click("Step");
  assert.equal(await playground.step(), 1);
});
