import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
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

const servers = new Map();
let launched;

async function tearDown() {
  await (await launched)?.close();
  for (const server of servers.values()) {
    await (await server).stop();
  }
}

/** Starting these takes longer than most tests, so all the files of one process share them. */
function setUp(serverOptions) {
  const key = JSON.stringify(serverOptions);
  if (!launched) {
    buildServer();
    launched = launchChromium();
  }
  servers.set(key, servers.get(key) ?? startServer(serverOptions));
  return Promise.all([servers.get(key), launched]);
}

let registered = false;

/**
 * Gives a file its `test` function. Each test has a fresh profile, and fails on any script error or warning,
 * breach of the content security policy or request to another origin.
 */
export function browserSuite(serverOptions = {}) {
  // A benchmark imports this file too, and a hook would make a test run of it.
  if (!registered) {
    after(tearDown);
    registered = true;
  }
  return (name, body, contextOptions) =>
    test(name, async (t) => {
      const [server, browser] = await setUp(serverOptions);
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
  page.on("console", (message) => message.type() === "warning" && breaches.push(message.text()));
  await page.exposeFunction("reportBreach", (text) => breaches.push(text));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => {
      window.reportBreach(`${event.violatedDirective} blocked ${event.blockedURI}`);
    });
  });
}
