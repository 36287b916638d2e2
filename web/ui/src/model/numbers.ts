// Numbers as they are typed. The server has the last word, so this follows internal/base/number/parse.go.

import { FLOAT_FORMATS, type FloatFormat, landmarks, roundRatio } from "./floats";
import { formatBits } from "./formats";

const INTEGER_TYPES = ["u", "s", "b"].flatMap((kind) => [8, 16, 32, 64].map((bits) => `${kind}${bits}`));

export const NUMBER_TYPES = ["f16", "bf16", "f32", "f64", ...INTEGER_TYPES];

const BIT_PATTERN = /^0(?:x(?:_?[\da-f])+|b(?:_?[01])+)$/;
const INTEGER = /^(?:[-+]?\d+|-0x(?:_?[\da-f])+)$/;
const DECIMAL = /^(?:[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)|nan)$/;
const TRUTHS: Record<string, bigint> = { false: 0n, true: 1n };

/** The width of a type in NUMBER_TYPES. */
export function bitsOf(type: string): number {
  return Number(type.replace(/^\D+/, ""));
}

/** Says what is wrong with a value, if anything. */
export function checkNumber(type: string, typed: string): string | undefined {
  const shown = typed.trim();
  const text = normalise(typed);
  if (text === "") {
    return "Enter a value.";
  }
  if (!NUMBER_TYPES.includes(type)) {
    return undefined;
  }
  if (BIT_PATTERN.test(text)) {
    const fits = toBigInt(text) >> BigInt(bitsOf(type)) === 0n;
    return fits ? undefined : `${shown} has more than the ${bitsOf(type)} bits of ${type}.`;
  }
  if (!INTEGER_TYPES.includes(type)) {
    return DECIMAL.test(text) ? undefined : `“${shown}” is not a number. Write 1.5, -2e-3, inf, nan, or bits after 0x.`;
  }
  if (Object.hasOwn(TRUTHS, text)) {
    return undefined;
  }
  if (!INTEGER.test(text)) {
    return `“${shown}” is not an integer. Write digits such as 42, or bits such as 0x2a.`;
  }
  const [lowest, highest] = integerRange(type);
  const value = toBigInt(text);
  const fits = value >= lowest && value <= highest;
  return fits ? undefined : `${shown} does not fit ${type}, which holds ${lowest} to ${highest}.`;
}

/** The bits that the server makes of a value, if it takes it. */
export function parseNumber(type: string, typed: string): bigint | undefined {
  if (!NUMBER_TYPES.includes(type) || checkNumber(type, typed)) {
    return undefined;
  }
  const text = normalise(typed);
  const float = FLOAT_FORMATS[type];
  if (float && !BIT_PATTERN.test(text)) {
    return parseDecimal(float, text);
  }
  return BigInt.asUintN(bitsOf(type), TRUTHS[text] ?? toBigInt(text));
}

/** Spells new bits for a field that held `previous`: as a decimal, unless that was a pattern or no decimal gives them. */
export function spellNumber(type: string, hex: string, previous: string): string {
  const decimal = formatBits(type, hex);
  return !BIT_PATTERN.test(normalise(previous)) && parseNumber(type, decimal) === BigInt(hex) ? decimal : hex;
}

/** A finite decimal as whole × 10^power. */
export function splitDecimal(text: string): { whole: bigint; power: number } {
  const [mantissa = "", exponent = "0"] = text.split("e");
  const [integer = "", fraction = ""] = mantissa.split(".");
  return { whole: toBigInt(integer + fraction), power: Number(exponent) - fraction.length };
}

export function normalise(typed: string): string {
  return typed.trim().replaceAll("−", "-").toLowerCase();
}

function parseDecimal(format: FloatFormat, text: string): bigint {
  const { sign, nan, infinity } = landmarks(format);
  if (text === "nan") {
    return nan;
  }
  const signBit = text.startsWith("-") ? sign : 0n;
  const unsigned = text.replace(/^[-+]/, "");
  // What is beyond a double is beyond every format, and its power of ten may be too large to work out.
  const rough = Number(unsigned);
  if (rough === 0 || !Number.isFinite(rough)) {
    return signBit | (rough === 0 ? 0n : infinity);
  }
  const { whole, power } = splitDecimal(unsigned);
  const scale = 10n ** BigInt(Math.abs(power));
  return signBit | (power < 0 ? roundRatio(format, whole, scale) : roundRatio(format, whole * scale, 1n));
}

function toBigInt(text: string): bigint {
  const magnitude = BigInt(text.replace(/^[-+]|_/g, ""));
  return text.startsWith("-") ? -magnitude : magnitude;
}

function integerRange(type: string): [bigint, bigint] {
  const half = 1n << BigInt(bitsOf(type) - 1);
  const lowest = type.startsWith("u") ? 0n : -half;
  const highest = type.startsWith("s") ? half - 1n : 2n * half - 1n;
  return [lowest, highest];
}
