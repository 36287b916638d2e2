// Measures how long a step takes to be painted, on loopback: npm run benchmark

import { launchChromium } from "./harness.js";
import { installWhenPainted } from "./painted.js";
import { Playground } from "./playground.js";
import { buildServer, startServer } from "./server.js";
import { manyRegisters } from "./sources.js";

const WARM_UP = 20;
const STEPS = Number(process.argv[2] ?? 200);

const LOOP = {
  language: "cuda",
  source: `__global__ void decay(float *x) {
  float v = x[threadIdx.x] + threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < 1000; i++) {
    v = v * 0.7f + i;
    x[threadIdx.x] = v;
  }
}`,
};

const CASES = [
  { name: "a float loop, registers", document: LOOP, view: "Registers" },
  { name: "a float loop, lanes", document: LOOP, view: "Lanes" },
  { name: "a float loop, memory", document: LOOP, view: "Memory" },
  { name: "3,000 registers", document: manyRegisters(3000), view: "Registers" },
];

/** Runs in the page. It times each step from its key until the frame that shows all of it has been painted. */
async function timeSteps(count) {
  const shown = () => document.querySelector(".step-count").textContent;
  const times = [];
  while (times.length < count) {
    // Ten keys a second, each at any time between two frames.
    await new Promise((resolve) => setTimeout(resolve, 70 + 17 * Math.random()));
    const before = shown();
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "F10", bubbles: true }));
    await window.whenPainted(() => shown() !== before && !document.querySelector('.machine [aria-busy="true"]'));
    times.push(performance.now() - start);
  }
  return times;
}

buildServer();
const server = await startServer();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(installWhenPainted);
  for (const { name, document, view } of CASES) {
    const playground = await new Playground(page).open(await server.save(document));
    await playground.view(view);
    const times = await page.evaluate(timeSteps, WARM_UP + STEPS);
    const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
    const percentile = (share) => sorted[Math.ceil(share * STEPS) - 1].toFixed(1);
    console.log(`${name}: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`);
  }
} finally {
  await browser.close();
  await server.stop();
}
