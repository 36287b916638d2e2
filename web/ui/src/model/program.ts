// A program's run in words.

import type { Execution, Progress, TimelineEntry } from "../api/types";
import { formatCount, plural } from "./text";

const FAILURES: Record<string, string> = {
  "compile-error": "The program does not build",
  unsupported: "This is not supported",
  fault: "Host code crashed",
  limit: "The program reached a limit",
};

export interface Verdict {
  look: "ok" | "warning" | "error";
  title: string;
}

/** The tick is only for a program that ended by itself with 0, and in which nothing failed or was found. */
export function verdictOf({ status, exitCode, findings, timeline, launches }: Execution): Verdict {
  if (status === "stopped") {
    return { look: "warning", title: "Stopped before its end" };
  }
  if (status !== "ok") {
    return { look: "error", title: FAILURES[status] ?? "The program stopped" };
  }
  const found = findings.length > 0 ? `, with ${plural(findings.length, "finding")}` : "";
  const failed = timeline.some(({ error }) => error) || launches.some((launch) => launch.status !== "ok");
  const look = found || failed ? "warning" : "ok";
  return { look: exitCode === 0 ? look : "error", title: `Exit code ${exitCode}${found}` };
}

export function progressText({ phase, launch, kernel }: Progress): string {
  if (phase === "running") {
    return launch ? `Running launch ${formatCount(launch)}, ${kernel}…` : "Running…";
  }
  return phase === "waiting" ? "Waiting for other programs to end…" : "Building with nvcc…";
}

/** As the source would write them between <<< and >>>. */
export function formatExtents([x, y, z]: number[]): string {
  if (z !== 1) {
    return `dim3(${x}, ${y}, ${z})`;
  }
  return y === 1 ? String(x) : `dim3(${x}, ${y})`;
}

/** The indexes of the entries that have every word of a search. */
export function matchingEntries(entries: TimelineEntry[], search: string): number[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return entries.flatMap(({ kind, call, summary, error = "", file = "", launch }, index) => {
    const text = `${kind} ${launch ? `#${launch} ` : ""}${call} ${summary} ${error} ${file}`.toLowerCase();
    return words.every((word) => text.includes(/^#\d+$/.test(word) ? `${word} ` : word)) ? [index] : [];
  });
}
