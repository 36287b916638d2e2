import { checkNumber } from "./numbers";
import type { Parsed } from "./parsed";

/** A list pasted from a program comes in brackets, row by row if it is a matrix, and may end in a comma. */
export function splitList(text: string): string[] {
  const bare = text.replace(/,\s*[\]})]|[[\]{}()]/g, " ").replace(/\s+/g, " ");
  return bare.replace(/^ |[ ,;]+$/g, "").split(/ ?[,;] ?| /);
}

export function parseList(type: string, text: string): Parsed<string[]> {
  return checkList(type, splitList(text));
}

export function checkList(type: string, values: string[]): Parsed<string[]> {
  for (const [index, value] of values.entries()) {
    const error = checkNumber(type, value);
    if (error) {
      return { error: `Element ${index}: ${error}` };
    }
  }
  return { value: values };
}
