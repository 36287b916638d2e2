// Lists are read as programs write and print them. The command line does the same in internal/app/cli/list.go.

import { checkNumber } from "./numbers";
import type { Parsed } from "./parsed";

const COMMENT = /\/\*[\s\S]*?\*\/|(?:\/\/|#).*/g;
const DECLARATION = /^[\w\s:<>,*&]+((?:\[\w*\]\s*)*)=/;
// Only those keywords and constructors are passed over that leave the values and their order alone.
const KEYWORD_ARGUMENT = /,\s*(?:dtype|device|requires_grad|grad_fn|shape|size)\s*=\s*[^,()]*(?:\([^()]*\))?/g;
const CONSTRUCTOR = /\b(?:\w+\.){0,4}(?:(?:as)?[aA]rray|\w*[tT]ensor|(?:make_)?(?:b?float|double|half|u?int)\d*)\s*\(/g;
const BRACKET = /,\s*[\]})]|[[\]{}()]/;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/;
const DECIMAL_COMMA = /^[-+]?\d+,\d+$/;

const GROUPED_DIGITS = /^[-+]?\d+(?:['_]\d+)+/;
const NAMED_CONSTANT = /^(-?)\w+\.(inf|nan)$/;
const INTEGER_SUFFIX = /^([-+]?(?:0x[\da-f]+|0b[01]+|\d+))(?:ul{0,2}|ll?u?)$/i;
const FLOAT_SUFFIX = /^([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)(f|h|l|b?f16)$/i;
const WHOLE_FLOAT = /^([-+]?\d+)\.0*f?$/i;

/** What stands between the brackets. A matrix comes row by row. */
function rowsOf(text: string): string[] {
  const bare = text.replace(COMMENT, " ").replace(DECLARATION, "").replace(KEYWORD_ARGUMENT, "");
  return bare.replace(CONSTRUCTOR, "(").split(BRACKET);
}

export function splitList(text: string): string[] {
  const joined = rowsOf(text).join(" ").replace(/\s+/g, " ");
  return joined.replace(/^ |[ ,;]+$/g, "").split(/ ?[,;] ?| /);
}

export function parseList(type: string, text: string): Parsed<string[]> {
  const values = splitList(text).map((value) => plainNumber(type, value));
  const error = checkWhole(text.replace(COMMENT, " "), values.length);
  return error ? { error } : checkList(type, values);
}

function checkWhole(text: string, count: number): string | undefined {
  if (/\.\.\.|…/.test(text)) {
    return "“...” stands for values that were left out. Print them all, as with .tolist().";
  }
  const rows = rowsOf(text);
  const word = rows.map((row) => ambiguousWord(row, rows.length > 1)).find(Boolean);
  if (word) {
    const advice = "Write a number without commas, and a space after each comma between numbers.";
    return `“${word.slice(0, 40)}” may be one number or several. ${advice}`;
  }
  const extents = DECLARATION.exec(text)?.[1]?.match(/\d+/g) ?? [];
  const declared = [...extents].reduce((product, extent) => product * Number(extent), 1);
  return count < declared ? `This declares ${declared} elements and gives ${count}. Write them all.` : undefined;
}

/** Finds a word whose commas may group thousands or mark decimals. */
function ambiguousWord(row: string, bracketed: boolean): string | undefined {
  const unwrapped = row.replace(/,[ \t\r]*\n\s*/g, ",").replace(/^[\s,;]+|,$/g, "");
  const words = unwrapped.split(/,?[\s;]+/).filter(Boolean);
  const withComma = words.filter((word) => word.includes(","));
  const all = (pattern: RegExp) => withComma.every((word) => pattern.test(word));
  const isOneLine = !bracketed && !row.trim().includes("\n");
  const mayBeThousands = all(THOUSANDS) && (words.length > 1 || words[0]?.includes(",0"));
  return mayBeThousands || (all(DECIMAL_COMMA) && words.length > 1 && isOneLine) ? withComma[0] : undefined;
}

/** Takes off what a programming language adds to a number. */
export function plainNumber(type: string, typed: string): string {
  const ungrouped = typed.trim().replace(GROUPED_DIGITS, (digits) => digits.replace(/['_]/g, ""));
  const text = ungrouped.replace(NAMED_CONSTANT, "$1$2").replace(INTEGER_SUFFIX, "$1");
  if (/^[su]/.test(type)) {
    return text.replace(WHOLE_FLOAT, "$1");
  }
  const [, digits, suffix] = FLOAT_SUFFIX.exec(text) ?? [];
  if (!digits || !type.includes("f")) {
    return text;
  }
  // As in C, a float is rounded before it is widened.
  const widened = type === "f64" && suffix?.toLowerCase() === "f" && Math.fround(Number(digits));
  return widened ? String(widened) : digits;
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
