import { FLOAT_FORMATS, type FloatFormat, ones } from "./floats";

/** How a PTX type lays out its bits: `count` elements of `bits` bits each, the first one lowest. */
export interface Layout {
  element: string;
  bits: number;
  count: number;
  signed: boolean;
  float?: FloatFormat;
}

export function layoutOf(type: string): Layout | undefined {
  const [, element = "", count = "1"] = /^(.*?)(?:x([24]))?$/.exec(type) ?? [];
  const common = { element, count: Number(count), signed: element.startsWith("s") };
  const float = Object.hasOwn(FLOAT_FORMATS, element) ? FLOAT_FORMATS[element] : undefined;
  if (float) {
    const used = (float.bareExponent ? 0 : 1) + float.exponentBits + float.fractionBits + (float.padding ?? 0);
    // A six-bit float takes a whole byte.
    return { ...common, float, bits: 2 ** Math.ceil(Math.log2(used)) };
  }
  if (element === "pred") {
    return { ...common, bits: 1 };
  }
  return /^[bus](?:8|16|32|64|128)$/.test(element) ? { ...common, bits: Number(element.slice(1)) } : undefined;
}

/** A type that is not known is taken as plain bits, as many as the hex has. */
export function layoutOfValue(type: string, hex: string): Layout {
  const bits = widthOfHex(hex);
  return layoutOf(type) ?? { element: `b${bits}`, bits, count: 1, signed: false };
}

export function isPlainBits(type: string): boolean {
  return /^b\d+$/.test(type);
}

export function widthOf({ bits, count }: Layout): number {
  return bits * count;
}

export function widthOfHex(hex: string): number {
  return (hex.length - "0x".length) * 4;
}

export function elementsOf({ bits, count }: Layout, value: bigint): bigint[] {
  return Array.from({ length: count }, (_, index) => (value >> BigInt(index * bits)) & ones(bits));
}

export function toHex(value: bigint, bits: number): string {
  return `0x${value.toString(16).padStart(Math.ceil(bits / 4), "0")}`;
}
