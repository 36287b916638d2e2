import { computed, signal } from "@preact/signals";
import type { Breakpoints } from "../api/types";
import { followLines } from "../model/breakpoints";

type Side = keyof Breakpoints;

/** The lines to stop at, which follow their text as it changes. `onEdit` hears of every change that the user makes. */
export function createBreakpoints(onEdit: () => void) {
  const lines = { source: signal<number[]>([]), ptx: signal<number[]>([]) };
  /** The texts that the lines count in. A document's PTX is not known until it is compiled. */
  let texts: Partial<Record<Side, string>> = {};

  const all = computed<Breakpoints>(() => ({
    ...(lines.source.value.length > 0 && { source: lines.source.value }),
    ...(lines.ptx.value.length > 0 && { ptx: lines.ptx.value }),
  }));

  function load(loaded: Breakpoints | undefined, source: string) {
    texts = { source };
    lines.source.value = loaded?.source ?? [];
    lines.ptx.value = loaded?.ptx ?? [];
  }

  function follow(side: Side, text: string) {
    lines[side].value = followLines(lines[side].peek(), texts[side] ?? text, text);
    texts[side] = text;
  }

  function toggle(side: Side, line: number) {
    const others = lines[side].value.filter((other) => other !== line);
    const added = others.length === lines[side].value.length;
    lines[side].value = added ? [...others, line].sort((a, b) => a - b) : others;
    onEdit();
  }

  function clear(side: Side) {
    lines[side].value = [];
  }

  return { lines, all, load, follow, toggle, clear };
}
