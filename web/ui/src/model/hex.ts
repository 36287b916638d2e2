import type { Parsed } from "./parsed";

export function hexOf(base64: string): string {
  return Array.from(atob(base64), (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(" ");
}

/** Gives one character for each byte. "0x1234" is refused, because it reads as a number, whose bytes run the other way. */
export function parseHex(text: string): Parsed<string> {
  const groups = text.split(/[\s,]+/).filter(Boolean);
  if (groups.length === 0 || !groups.every((group) => /^(?:0x[\da-f]{2}|(?:[\da-f]{2})+)$/i.test(group))) {
    return { error: "Write each byte as two hex digits, lowest address first: 00 00 80 3f." };
  }
  const digits = groups.map((group) => group.replace(/^0x/i, "")).join("");
  return { value: digits.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))) };
}
