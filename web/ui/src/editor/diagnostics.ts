import type { Diagnostic as Underline } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Diagnostic } from "../api/types";

type Place = Pick<Diagnostic, "line" | "column" | "endColumn">;

/** A name with its sigil, a number, or else one character. */
const TOKEN = /^(?:[%@][-\w$.]+|[\w$]+|.)/u;

/** The range of text that a diagnostic means. Without an end it covers a token, and without a column the line. */
export function rangeOf(text: Text, place: Place): { from: number; to: number } {
  const line = text.line(Math.min(place.line, text.lines));
  if (place.column === 0) {
    const indent = line.text.length - line.text.trimStart().length;
    return { from: line.from + indent, to: line.to };
  }
  const start = offsetOf(line.text, place.column);
  const tokenLength = TOKEN.exec(line.text.slice(start))?.[0].length ?? 0;
  const end = place.endColumn ? offsetOf(line.text, place.endColumn) : start + tokenLength;
  return { from: line.from + start, to: line.from + Math.max(start, end) };
}

/** The server counts code points from 1, and the editor UTF-16 units from 0. */
function offsetOf(line: string, column: number): number {
  return [...line].slice(0, column - 1).join("").length;
}

export function underlines(text: Text, diagnostics: Diagnostic[]): Underline[] {
  return diagnostics
    .filter((diagnostic) => diagnostic.line > 0)
    .map((diagnostic) => ({
      ...rangeOf(text, diagnostic),
      severity: diagnostic.severity === "note" ? "info" : diagnostic.severity,
      message: diagnostic.message,
    }));
}
