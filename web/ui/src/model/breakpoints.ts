import type { Breakpoints } from "../api/schema";
import { type Texts, textOf } from "./documentFiles";

/** A line without the numbers that a compiler gives afresh to registers and labels. */
function shapeOf(line: string): string {
  return line.replace(/([%$][A-Za-z_]+)[\d_]+/g, "$1").trim();
}

function indexesOf(lines: string[], wanted: string): number[] {
  return lines.flatMap((line, index) => (line === wanted ? [index] : []));
}

/** Where a line of the stretch that an edit replaced stands in its replacement. */
function findAgain(index: number, before: string[], after: string[]): number | undefined {
  for (const read of [(line: string) => line.trim(), shapeOf]) {
    const text = read(before[index] ?? "");
    const [was, is] = [indexesOf(before.map(read), text), indexesOf(after.map(read), text)];
    if (was.length === is.length) {
      return is[was.indexOf(index)];
    }
  }
  if (before.length === after.length) {
    return index;
  }
  const splitOrJoined = before.length + after.length === 3 && after.length > 0;
  return splitOrJoined ? 0 : undefined;
}

/** Carries line numbers over to an edited text. Those whose lines are gone are dropped. */
export function followLines(lines: number[], oldText: string, newText: string): number[] {
  if (lines.length === 0 || oldText === newText) {
    return lines;
  }
  const [before, after] = [oldText.split("\n"), newText.split("\n")];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) {
    head++;
  }
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) {
    tail++;
  }
  const changed = (all: string[]) => all.slice(head, all.length - tail);

  const followed = lines.flatMap((line) => {
    if (line <= head) {
      return [line];
    }
    if (line > before.length - tail) {
      return [line + after.length - before.length];
    }
    const index = findAgain(line - 1 - head, changed(before), changed(after));
    return index === undefined ? [] : [head + index + 1];
  });
  return [...new Set(followed)].sort((a, b) => a - b);
}

/** Carries those in the source over to edited files. */
export function followBreakpoints({ source = [], files = {} }: Breakpoints, before: Texts, after: Texts): Breakpoints {
  const follow = (lines: number[], file = "") =>
    followLines(lines, textOf(before, file) ?? "", textOf(after, file) ?? "");
  return {
    source: follow(source),
    files: Object.fromEntries(Object.entries(files).map(([file, lines]) => [file, follow(lines, file)])),
  };
}

/** Adds one for a single move. */
export function withBreakpoint(breakpoints: Breakpoints, side: "source" | "ptx", line: number, file = ""): Breakpoints {
  if (side === "ptx" || !file) {
    return { ...breakpoints, [side]: [...(breakpoints[side] ?? []), line] };
  }
  const lines = new Map(Object.entries(breakpoints.files ?? {})).get(file) ?? [];
  return { ...breakpoints, files: { ...breakpoints.files, [file]: [...lines, line] } };
}

/** Whether a line of PTX has more than comments, labels, braces and directives. */
export function holdsInstruction(line: string): boolean {
  const code = line.replace(/\/\/.*|\/\*.*?\*\//g, "");
  return /(^|[;{}]|:\s)\s*(@|[a-z][a-z0-9]*(\.|;|\s+[^\s:]))/.test(code);
}
