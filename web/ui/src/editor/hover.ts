// Explains the PTX instruction under the pointer or, on a key, at the cursor.

import { type Extension, Prec } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { h, render } from "preact";
import type { Instruction } from "../api/types";
import { InstructionCard } from "../components/output/InstructionCard";

/** An opcode starts a statement: only a label, a guard or a brace can come before it. */
const OPCODE = /(?<=(?:^|[;{}]|:\s)\s*(?:@!?[%\w$]+\s+)?)[a-z]\w*(?:(?:\.|::)\w+)*(?=\s*;|\s+[^\s,:)]|\s*[[{]|\s*$)/g;
/** The pattern looks behind at each character, which a very long line makes slow. */
const LONGEST_LINE = 2000;

export interface Opcode {
  name: string;
  from: number;
  to: number;
}

export function opcodesIn(line: string): Opcode[] {
  const code = line
    .slice(0, LONGEST_LINE)
    .replace(/\/\/.*|\/\*.*?(?:\*\/|$)/g, (comment) => " ".repeat(comment.length));
  return [...code.matchAll(OPCODE)].map(({ 0: name, index }) => ({ name, from: index, to: index + name.length }));
}

/** `describe` gives undefined for what is no instruction. */
export function instructionHover(describe: (name: string) => Promise<Instruction | undefined>): Extension {
  const hover = hoverTooltip(
    async (view, position): Promise<Tooltip | null> => {
      const line = view.state.doc.lineAt(position);
      const column = position - line.from;
      const opcode = opcodesIn(line.text).find(({ from, to }) => from <= column && column <= to);
      const instruction = opcode && (await describe(opcode.name));
      if (!opcode || !instruction) {
        return null;
      }
      return { pos: line.from + opcode.from, end: line.from + opcode.to, create: () => ({ dom: card(instruction) }) };
    },
    { hideOnChange: true },
  );
  return [hover, Prec.high(keymap.of([{ key: "Mod-i", run: explainAtCursor }]))];
}

function card(instruction: Instruction): HTMLElement {
  const host = document.createElement("div");
  render(h(InstructionCard, { instruction }), host);
  return host;
}

function explainAtCursor(view: EditorView): boolean {
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  const [opcode] = opcodesIn(line.text);
  if (opcode) {
    activateHover(view, line.from + opcode.from, 1, { until: ({ selection }) => selection !== undefined });
  }
  return opcode !== undefined;
}
