import { computed, signal } from "@preact/signals";
import type { Breakpoints } from "../api/schema";
import { followLines } from "../model/breakpoints";
import { type Texts, textsOf } from "../model/documentFiles";
import type { Side } from "./focus";

const NONE: number[] = [];

/** The lines to stop at, which follow their text as it changes. `onEdit` hears of every change that the user makes. */
export function createBreakpoints(onEdit: () => void) {
  const inPtx = signal(NONE);
  /** By file. */
  const inSource = signal(new Map<string, number[]>());
  /** The texts that the lines count in. A document's PTX is not known until it is compiled. */
  let sources = new Map<string, string>();
  let ptx: string | undefined;

  const all = computed<Breakpoints>(() => {
    const files = [...inSource.value].filter(([file, lines]) => file && lines.length > 0);
    return {
      ...(linesOf("source").length > 0 && { source: linesOf("source") }),
      ...(inPtx.value.length > 0 && { ptx: inPtx.value }),
      ...(files.length > 0 && { files: Object.fromEntries(files) }),
    };
  });

  function linesOf(side: Side, file = ""): number[] {
    return side === "ptx" ? inPtx.value : (inSource.value.get(file) ?? NONE);
  }

  function load(loaded: Breakpoints | undefined, texts: Texts) {
    [sources, ptx] = [textsOf(texts), undefined];
    const lines = [...Object.entries(loaded?.files ?? {}), ["", loaded?.source ?? NONE] as const];
    inSource.value = new Map(lines.filter(([file]) => sources.has(file)));
    inPtx.value = loaded?.ptx ?? NONE;
  }

  function followSource(texts: Texts) {
    const [before, after] = [sources, textsOf(texts)];
    sources = after;
    for (const [file, lines] of inSource.peek()) {
      const text = after.get(file) ?? "";
      const followed = followLines(lines, before.get(file) ?? text, text);
      if (followed !== lines) {
        inSource.value = new Map(inSource.peek()).set(file, followed);
      }
    }
  }

  function followPtx(text: string) {
    inPtx.value = followLines(inPtx.peek(), ptx ?? text, text);
    ptx = text;
  }

  function toggle(side: Side, line: number, file = "") {
    const others = linesOf(side, file).filter((other) => other !== line);
    const toggled = others.length === linesOf(side, file).length ? [...others, line].sort((a, b) => a - b) : others;
    if (side === "ptx") {
      inPtx.value = toggled;
    } else {
      inSource.value = new Map(inSource.value).set(file, toggled);
    }
    onEdit();
  }

  function renameFile(from: string, to: string) {
    inSource.value = new Map([...inSource.value].map(([file, lines]) => [file === from ? to : file, lines]));
  }

  function clearPtx() {
    inPtx.value = NONE;
  }

  return { all, linesOf, load, followSource, followPtx, toggle, renameFile, clearPtx };
}
