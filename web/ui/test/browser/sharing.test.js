import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { ADD_UP, ROTATE, TWO_STEPS } from "./sources.js";

const test = browserSuite();

test("a link to a mixed-precision add opens the same after the server is killed", async (author, { server, visit }) => {
  async function check(playground) {
    assert.equal(await playground.source(), ADD_UP);
    assert.equal(await playground.control("Architecture").inputValue(), "sm_100");
    assert.equal(await playground.control("Optimisation").inputValue(), "O3");
    assert.equal(await playground.control("Type of h").inputValue(), "f16");
    assert.equal(await playground.control("Value of x").inputValue(), "1.0e-30");
    assert.match(await playground.ptx(), /add\.rp\.f32\.f16/);
    await playground.stepToEnd();
    assert.equal(await playground.returned(), "0x3f800001");
  }

  await author.write("cuda", ADD_UP);
  await author.pick("Architecture", "sm_100");
  await author.pick("Optimisation", "O3");
  await author.fill("Value of h", "1");
  await author.fill("Value of x", "1.0e-30");
  await check(author);
  const link = await author.share();
  assert.match(link, /\/s\/[\w-]{6,20}$/);

  await server.kill();
  await server.revive();
  const reader = await visit(link);
  await check(reader);
  assert.equal(await reader.share(), link);
});

test("a reload keeps the draft, even one that does not compile", async (playground, { page }) => {
  await playground.write("llvm", ROTATE);
  await playground.pick("Architecture", "sm_52");
  await playground.fill("Value of n", "9");
  await playground.write("llvm", `${ROTATE}}`);
  await playground.open(page.url());
  assert.equal(await playground.source(), `${ROTATE}}`);

  await playground.editor.press("ControlOrMeta+End");
  await playground.press("Backspace");
  assert.equal(await playground.control("Architecture").inputValue(), "sm_52");
  assert.equal(await playground.control("Value of n").inputValue(), "9");
});

test("an edit takes the link out of the address, so a reload keeps the edit", async (playground, { page, server }) => {
  assert.equal(await playground.share(), page.url());
  await playground.fill("Value of b", "42");
  assert.equal(page.url(), server.url);
  await playground.open(page.url());
  assert.equal(await playground.control("Value of b").inputValue(), "42");
});

test("opening an example can be undone and redone", async (playground) => {
  await playground.write("llvm", TWO_STEPS);
  await playground.fill("Value of b", "77");
  await playground.openExample("Add an f16 to an f32, rounding up");
  await playground.click("Undo open");
  assert.equal(await playground.source(), TWO_STEPS);
  assert.equal(await playground.control("Language").inputValue(), "llvm");
  assert.equal(await playground.control("Value of b").inputValue(), "77");

  await playground.click("Redo open");
  assert.match(await playground.source(), /__nvvm_add_rp_f/);
  await playground.editor.press("ControlOrMeta+z");
  assert.equal(await playground.source(), TWO_STEPS);
});

test("opening a link can be undone, also after a reload", async (playground) => {
  const link = await playground.share();
  await playground.write("llvm", TWO_STEPS);
  await playground.open(link);
  await playground.open(link);
  assert.match(await playground.source(), /__nvvm_add_rp_f/);
  await playground.click("Undo open");
  assert.equal(await playground.source(), TWO_STEPS);
});

test("an unknown link says so and leaves the draft", async (playground, { page, server, allowFailedRequests }) => {
  allowFailedRequests(/snippets\/nothing/);
  await playground.write("llvm", ROTATE);
  await playground.open(`${server.url}s/nothing`);
  assert.ok(await page.getByText("This link could not be opened").isVisible());
  assert.equal(await playground.source(), ROTATE);
});

test("markup in a link's text stays text", async (_playground, { server, visit }) => {
  const markup = "<img id=injected src=x><b id=injected>";
  async function visitDocument(document) {
    const reader = await visit(await server.save(document));
    assert.equal(await reader.source(), document.source);
    assert.equal(await reader.page.locator("#injected").count(), 0);
    return reader;
  }

  const broken = await visitDocument({ language: "cuda", source: `#error ${markup}` });
  assert.ok((await broken.problems.textContent()).includes(markup));

  const named = await visitDocument({
    language: "llvm",
    source: `define i32 @f(i32 %"${markup}") {\n  ret i32 0\n}`,
    launch: { entry: "f", args: [{ type: "u32", value: markup }] },
  });
  assert.ok((await named.page.locator(".argument-name").textContent()).includes(markup));
  assert.ok((await named.page.getByRole("alert").textContent()).includes(markup));
});
