import type { Register } from "../api/debug";
import { formatBits } from "./formats";
import { layoutOf, widthOf } from "./layouts";

/** Nested scopes may declare one name several times. `nth` tells those apart, from 0. */
export interface RegisterId {
  name: string;
  nth: number;
}

/** How many registers before this one have its name. The list is in order of name. */
export function nthAt(registers: Register[], position: number): number {
  let first = position;
  while (first > 0 && registers[first - 1]?.name === registers[position]?.name) {
    first--;
  }
  return position - first;
}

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

/** One register's value in each lane, in full and as its cell shows it. */
export interface LaneTexts {
  whole: string[];
  shown: string[];
  longest: number;
}

const rememberedTexts = new WeakMap<string[], { way: string; texts: LaneTexts }>();

/** Gives the same object for as long as the values and their reading are the same. */
export function laneTexts(hex: string[], register: Register, format: string): LaneTexts {
  const reading = readingOf(register, format);
  const way = `${reading} ${format}`;
  const remembered = rememberedTexts.get(hex);
  if (remembered?.way === way) {
    return remembered.texts;
  }
  const whole = hex.map((bits) => formatBits(reading, bits));
  const shown = !format && /^[bus]64$/.test(reading) ? shortenedRow(whole) : whole;
  const texts = { whole, shown, longest: Math.max(...shown.map(({ length }) => length)) };
  rememberedTexts.set(hex, { way, texts });
  return texts;
}
