import type { Register } from "../api/debug";
import { formatBits } from "./formats";
import { layoutOf, widthOf } from "./layouts";

export function widthOfRegister({ declared }: Register): number {
  const layout = layoutOf(declared);
  return layout ? widthOf(layout) : 0;
}

/** The type or format in which a register is shown, given the format chosen for it. */
export function readingOf({ type, declared }: Register, format: string): string {
  return format || type || declared;
}

export function textOf(register: Register, format: string): string {
  return format ? formatBits(format, register.hex) : register.text || register.hex;
}

const INTEGER_PREFIXES: Record<string, string> = { unsigned: "u", signed: "s", hex: "b", binary: "b" };

/** The PTX type that a register's reading amounts to. */
export function inspectedType(register: Register, format: string): string {
  const [prefix, width] = [INTEGER_PREFIXES[format], widthOfRegister(register)];
  return prefix ? `${width > 64 ? "b" : prefix}${width}` : readingOf(register, format);
}

const LONGEST_WHOLE = 10;
const KEPT_DIGITS = 5;

/** The last digits of an integer beyond 32 bits. It is usually an address, in which lanes differ by little. */
function shortened(text: string): string {
  return text.length > LONGEST_WHOLE && /^\d+$/.test(text) ? `…${text.slice(-KEPT_DIGITS)}` : text;
}

/** A register's values across a warp. They are shortened only where that hides no difference between them. */
export function shortenedRow(texts: string[]): string[] {
  const heads = new Set(texts.filter(Boolean).map((text) => text.slice(0, -KEPT_DIGITS)));
  return heads.size === 1 ? texts.map(shortened) : texts;
}
