import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { Playground } from "./playground.js";
import { buildServer, startServer } from "./server.js";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

export function launchChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    CHROMIUM_NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || candidates.find(existsSync);
  assert.ok(executablePath, "Chromium is not on PATH: install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/**
 * Starts a server and a browser for one file, and gives its `test` function. Each test has a fresh profile,
 * and fails on any script error, breach of the content security policy or request to another origin.
 */
export function browserSuite(serverOptions) {
  let server;
  let browser;
  before(async () => {
    buildServer();
    server = await startServer(serverOptions);
    browser = await launchChromium();
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
  });

  return (name, body, contextOptions) =>
    test(name, async (t) => {
      const breaches = [];
      async function visit(url = server.url) {
        const context = await browser.newContext({
          viewport: { width: 1366, height: 768 },
          permissions: ["clipboard-read", "clipboard-write"],
          ...contextOptions,
        });
        t.after(() => context.close());
        const page = await context.newPage();
        await watch(page, new URL(server.url).host, breaches);
        return new Playground(page).open(url);
      }
      const playground = await visit();
      await body(playground, { page: playground.page, server, visit });
      assert.deepEqual(breaches, []);
    });
}

async function watch(page, host, breaches) {
  function checkHost(request) {
    if (new URL(request.url()).host !== host) {
      breaches.push(`request to ${request.url()}`);
    }
  }
  page.on("request", checkHost);
  page.on("websocket", checkHost);
  page.on("pageerror", (error) => breaches.push(error.stack));
  await page.exposeFunction("reportBreach", (text) => breaches.push(text));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => {
      window.reportBreach(`${event.violatedDirective} blocked ${event.blockedURI}`);
    });
  });
}
