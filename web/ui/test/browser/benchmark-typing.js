// Measures the first load, and how long it takes from a keystroke until its PTX is painted: npm run benchmark:typing

import { launchChromium } from "./harness.js";
import { installWhenPainted } from "./painted.js";
import { Playground } from "./playground.js";
import { buildServer, startServer } from "./server.js";

const WARM_UP = 5;
const EDITS = 40;
/** The pause of someone who looks at each result. */
const PAUSE_MS = 250;

/** Each source ends with a constant, which the PTX then holds, and `tail` more characters. */
const CASES = [
  { language: "llvm", source: "define i32 @f(i32 %a) {\n  %r = xor i32 %a, 1000\n  ret i32 %r\n}", tail: 15 },
  { language: "cuda", source: "__device__ int f(int a) {\n  return a ^ 1000;\n}", tail: 3 },
];

/** Runs in the page. It times from the next key until the frame that shows the text has been drawn. */
function startTiming(expected) {
  window.timing = new Promise((resolve) => addEventListener("keydown", resolve, { once: true, capture: true })).then(
    async ({ timeStamp }) => {
      await window.whenPainted(() => document.querySelector("#ptx-view .cm-content").textContent.includes(expected));
      return performance.now() - timeStamp;
    },
  );
}

buildServer();
const server = await startServer();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(installWhenPainted);
  const firstLoad = await (await new Playground(page).open(server.url)).bytesLoaded();
  console.log(`first load: ${(firstLoad / 1000).toFixed(0)} KB`);
  const pressLeft = async (times, key = "ArrowLeft") => {
    for (let done = 0; done < times; done++) {
      await page.keyboard.press(key);
    }
  };
  for (const { language, source, tail } of CASES) {
    const playground = await new Playground(page).open(await server.save({ language, source }));
    await playground.editor.press("ControlOrMeta+End");
    await pressLeft(tail);
    const times = [];
    // Every constant is new, so no answer comes from the server's cache.
    for (let constant = 1001; times.length < WARM_UP + EDITS; constant++) {
      const digits = String(constant);
      await pressLeft(digits.length, "Shift+ArrowLeft");
      await page.keyboard.insertText(digits.slice(0, -1));
      await playground.settled();
      await page.waitForTimeout(PAUSE_MS);
      await page.evaluate(startTiming, `, ${digits};`);
      await page.keyboard.press(digits.at(-1));
      times.push(await page.evaluate(() => window.timing));
    }
    const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
    const percentile = (share) => sorted[Math.ceil(share * EDITS) - 1].toFixed(1);
    console.log(
      `${language}: best ${sorted[0].toFixed(1)} ms, median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`,
    );
  }
} finally {
  await browser.close();
  await server.stop();
}
