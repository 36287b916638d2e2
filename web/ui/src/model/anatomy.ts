// What the bit inspector says of one element.

import { exactDecimal } from "./decimals";
import { biasOf, type Decoded, decode, type FloatFormat, landmarks, ones } from "./floats";
import type { Layout } from "./layouts";

export interface BitField {
  role: "sign" | "exponent" | "fraction" | "unused" | "integer";
  high: number;
  low: number;
  /** What the field's bits come to. */
  meaning: string;
}

export interface Anatomy {
  /** Highest first. */
  fields: BitField[];
  facts: [term: string, text: string][];
}

export function anatomyOf(layout: Layout, bits: bigint): Anatomy {
  return layout.float ? floatAnatomy(layout.float, layout.bits, bits) : integerAnatomy(layout, bits);
}

function integerAnatomy({ bits: width, signed }: Layout, bits: bigint): Anatomy {
  const fields: BitField[] = [{ role: "integer", high: width - 1, low: 0, meaning: "" }];
  const readings: Anatomy["facts"] = [
    ["unsigned", String(bits)],
    ["signed", String(BigInt.asIntN(width, bits))],
  ];
  return { fields, facts: width === 1 ? [["truth", String(bits === 1n)]] : signed ? readings.reverse() : readings };
}

function floatAnatomy(format: FloatFormat, width: number, bits: bigint): Anatomy {
  const value = decode(format, bits);
  const finite = value.class !== "nan" && value.class !== "infinity";
  const power = value.scale + format.fractionBits;
  const significand = exactDecimal({ ...value, negative: false, scale: -format.fractionBits });
  const exponent =
    value.class === "normal" ? `${value.exponentField} − ${biasOf(format)} = ${power}` : `0 means ${power}`;
  const signBits = format.bareExponent ? 0 : 1;
  const used = signBits + format.exponentBits + format.fractionBits + (format.padding ?? 0);
  const parts: [BitField["role"], number, string][] = [
    ["unused", width - used, ""],
    ["sign", signBits, value.negative ? "−" : "+"],
    ["exponent", format.exponentBits, finite ? exponent : "all ones"],
    ["fraction", format.fractionBits, `0x${value.fraction.toString(16)}`],
    ["unused", format.padding ?? 0, ""],
  ];
  const fields: BitField[] = [];
  for (const [role, count, meaning] of parts.filter(([, count]) => count > 0)) {
    const high = (fields.at(-1)?.low ?? width) - 1;
    fields.push({ role, high, low: high - count + 1, meaning });
  }
  const facts: Anatomy["facts"] = [["class", classOf(format, value)]];
  if (finite && value.class !== "zero") {
    facts.push(["scaled", `${value.negative ? "-" : ""}${significand} × 2^${power}`]);
  }
  if (finite) {
    facts.push(["exactly", exactDecimal(value)]);
  }
  return { fields, facts };
}

function classOf(format: FloatFormat, value: Decoded): string {
  if (value.class !== "nan") {
    return `${value.negative ? "negative" : "positive"} ${value.class}`;
  }
  if (format.specials !== "ieee") {
    return "NaN";
  }
  return value.fraction >> BigInt(format.fractionBits - 1) ? "quiet NaN" : "signalling NaN";
}

export interface EdgeValue {
  label: string;
  bits: bigint;
}

export function edgeValues(layout: Layout): EdgeValue[] {
  const edges = layout.float ? floatEdges(layout.float) : integerEdges(layout);
  return Object.entries(edges).flatMap(([label, bits]) => (bits === false ? [] : [{ label, bits }]));
}

function integerEdges({ bits: width, element }: Layout): Record<string, bigint> {
  const half = 1n << BigInt(width - 1);
  return element.startsWith("u")
    ? { zero: 0n, one: 1n, "top bit": half, max: ones(width) }
    : { zero: 0n, one: 1n, "−1": ones(width), "signed min": half, "signed max": half - 1n };
}

function floatEdges(format: FloatFormat): Record<string, bigint | false> {
  const { sign, nan, infinity, largest, one } = landmarks(format);
  const hasInfinity = format.specials === "ieee";
  const padded = (bits: bigint) => bits << BigInt(format.padding ?? 0);
  return {
    "+0": 0n,
    "−0": padded(sign),
    "smallest subnormal": padded(1n),
    "smallest normal": padded(1n << BigInt(format.fractionBits)),
    one: padded(one),
    largest: padded(largest),
    "+∞": hasInfinity && padded(infinity),
    "−∞": hasInfinity && padded(sign | infinity),
    NaN: format.specials !== "none" && padded(nan),
  };
}
