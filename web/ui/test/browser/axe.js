import assert from "node:assert/strict";
import axe from "axe-core";

/** Audits the part of the page that a selector names, or all of it. */
export async function assertAccessible(page, selector = "html") {
  if (await page.evaluate(() => !window.axe)) {
    await page.evaluate(axe.source);
  }
  const { violations } = await page.evaluate((part) => window.axe.run(part, { resultTypes: ["violations"] }), selector);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}
