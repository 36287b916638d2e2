// Takes the README's picture: npm run screenshot

import { fileURLToPath } from "node:url";
import { launchChromium } from "./harness.js";
import { Playground } from "./playground.js";
import { buildServer, startServer } from "./server.js";

const EXAMPLE = "Add an f16 to an f32, rounding up";
const STEPS = 3;
const PICTURE = fileURLToPath(new URL("../../../../docs/images/playground.png", import.meta.url));

buildServer();
const server = await startServer();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 640 }, deviceScaleFactor: 1.5 });
  const playground = await new Playground(page).open(server.url);
  await playground.openExample(EXAMPLE);
  for (let step = 0; step < STEPS; step++) {
    await playground.click("Step");
  }
  await page.mouse.move(0, 0);
  await page.screenshot({ path: PICTURE });
} finally {
  await browser.close();
  await server.stop();
}
