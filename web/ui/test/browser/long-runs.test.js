import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";

const test = browserSuite();

const ptx = (body) => `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 .ptr out) {
.reg .b32 %r<3>; .reg .b64 %rd<2>;
${body}
}`;

const FILL = `mov.u32 %r1, %ctaid.x;
ld.param.u64 %rd1, [out];
mad.wide.u32 %rd1, %r1, 1024, %rd1;
st.global.u32 [%rd1], %r1;
ret;`;

async function open(playground, server, body, launch) {
  await playground.open(await server.save({ language: "ptx", source: ptx(body), launch: { entry: "k", ...launch } }));
}

test("a late block of a long run has its registers, and steps back in itself", async (playground, { server }) => {
  const args = [{ type: "u32", buffer: { count: 39062 * 256 } }];
  await open(playground, server, FILL, { grid: [39062, 1, 1], block: [1, 1, 1], args });
  await playground.click("Run");
  await playground.fill("Selected block", "38000");
  assert.deepEqual(await playground.registerCells('[data-register="%r1"]'), ["0x00009470", "u32", "38000"]);
  await playground.click("Step back");
  assert.equal(await playground.step(), 38000 * 5 + 4);
});

test("lanes and memory that are opened during a run have values, and the run goes on", async (playground, context) => {
  const { page, server } = context;
  const args = [{ type: "u32", buffer: { values: ["77"] } }];
  await open(playground, server, "mov.u32 %r1, %tid.x;\nspin: bra spin;", { block: [32, 1, 1], args });
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByText("running…").waitFor();
  await playground.view("Lanes");
  await page.locator('.lane-grid [data-register="%r1"] td', { hasText: /^2$/ }).waitFor();
  await playground.view("Memory");
  await page.locator(".cell", { hasText: "77" }).waitFor();
  const step = await playground.step();
  await page.waitForFunction(
    (seen) => Number(document.querySelector(".step-count").textContent.replace(/\D/g, "")) > seen,
    step,
  );
  await playground.click("Pause");
  assert.equal(await page.locator(".stop-reason").textContent(), "paused");
});

test("a run that was not checked whole has no tick, and a replay that was cut short can go on", async (playground, context) => {
  const { page, server } = context;
  // Meeting these limits would take many seconds, so the server's answers are given what it would then add.
  let additions = { unchecked: "the run is too large" };
  await page.routeWebSocket(/debug$/, (socket) =>
    socket.connectToServer().onMessage((text) => {
      const reply = JSON.parse(text);
      socket.send(JSON.stringify({ ...reply, state: reply.state && { ...reply.state, ...additions } }));
    }),
  );
  await open(playground, server, FILL, { grid: [2, 1, 1], args: [{ type: "u32", buffer: { count: 512 } }] });
  await playground.click("Run");
  assert.match(await playground.result.textContent(), /Races may have been missed: the run is too large/);
  assert.equal(await page.locator(".callout.ok").count(), 0);

  additions = { incomplete: true, notice: "it took too long", warp: { present: 0, groups: [] } };
  await playground.fill("Selected block", "1");
  assert.match(await page.getByRole("alert").textContent(), /it took too long/);
  additions = {};
  await page.getByRole("tabpanel", { name: "Registers" }).getByRole("button", { name: "Go on with it" }).click();
  await playground.settled();
  assert.equal((await playground.registerCells('[data-register="%r1"]'))[2], "1");
});
