import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { startNginx } from "./nginx.js";
import { ROTATE, TWO_STEPS } from "./sources.js";

const browserTest = browserSuite();

/** Gives a test a page that has compiled ROTATE through nginx. */
function test(name, body) {
  browserTest(name, async (_, { server, visit, allowFailedRequests }) => {
    const proxy = await startNginx(server.url);
    try {
      allowFailedRequests(/api\/v1\//);
      const playground = await visit(proxy.url);
      await playground.write("llvm", ROTATE);
      await body(playground, { page: playground.page, server, proxy, visit });
    } finally {
      await proxy.stop();
    }
  });
}

const outage = (page) => page.getByRole("status", { name: "Connection" });

async function assertWaits(playground, reason) {
  await outage(playground.page).getByText(reason).waitFor();
  assert.equal(await playground.problems.count(), 0);
  assert.doesNotMatch(await playground.page.locator("body").innerText(), /JSON|<html|doctype/i);
}

async function assertRecovers(playground) {
  await outage(playground.page).waitFor({ state: "detached" });
  await playground.settled();
  assert.equal(await playground.source(), TWO_STEPS);
  assert.match(await playground.ptx(), /xor\.b32/);
  await playground.click("Step");
  assert.equal(await playground.step(), 1);
}

test("a proxy's 502 is no error in the source, and the edit compiles once the server is back", async (playground, {
  server,
}) => {
  await server.kill();
  try {
    await playground.paste(TWO_STEPS);
    await assertWaits(playground, "a proxy answered 502");
  } finally {
    await server.revive();
  }
  await assertRecovers(playground);
});

test("a proxy's own page is named as one, and the edit compiles once it is gone", async (playground, { proxy }) => {
  proxy.askToSignIn();
  await playground.paste(TWO_STEPS);
  await assertWaits(playground, "a proxy answered with a page of its own");
  proxy.signIn();
  await assertRecovers(playground);
});

test("a proxy's limit on size is named as the proxy's", async (playground) => {
  await playground.write("llvm", `${ROTATE}\n;${"x".repeat(20_000)}`);
  assert.match(
    await playground.problems.innerText(),
    /A proxy in front of the server refused the request as too large/,
  );
});

test("a link opens once a proxy lets it, also in capitals and with a last slash", async (author, { proxy, visit }) => {
  const id = (await author.share()).split("/s/")[1];
  const reader = await visit(proxy.url);
  proxy.askToSignIn();
  await reader.page.goto(`${proxy.url}s/${id.toUpperCase()}/`);
  await reader.page.getByRole("heading", { name: "Waiting for the server" }).waitFor();
  proxy.signIn();
  await reader.settled();
  assert.equal(await reader.source(), ROTATE);
  await reader.click("Step");
  assert.equal(await reader.step(), 1);
});
