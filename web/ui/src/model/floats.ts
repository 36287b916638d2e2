// Binary floating point in BigInt, so that no value passes through a double on its way to the screen.

export interface FloatFormat {
  exponentBits: number;
  fractionBits: number;
  /** "ieee" gives the top exponent to infinities and NaNs, "nan" has one NaN of all ones, and "none" only numbers. */
  specials: "ieee" | "nan" | "none";
  /** Low bits that take no part in the value. */
  padding?: number;
  /** No sign and no zero: every pattern but the NaN is a power of two. */
  bareExponent?: boolean;
}

export const F32: FloatFormat = { exponentBits: 8, fractionBits: 23, specials: "ieee" };

export const FLOAT_FORMATS: Record<string, FloatFormat> = {
  f64: { exponentBits: 11, fractionBits: 52, specials: "ieee" },
  f32: F32,
  tf32: { exponentBits: 8, fractionBits: 10, specials: "ieee", padding: 13 },
  f16: { exponentBits: 5, fractionBits: 10, specials: "ieee" },
  bf16: { exponentBits: 8, fractionBits: 7, specials: "ieee" },
  e5m2: { exponentBits: 5, fractionBits: 2, specials: "ieee" },
  e4m3: { exponentBits: 4, fractionBits: 3, specials: "nan" },
  e3m2: { exponentBits: 3, fractionBits: 2, specials: "none" },
  e2m3: { exponentBits: 2, fractionBits: 3, specials: "none" },
  e2m1: { exponentBits: 2, fractionBits: 1, specials: "none" },
  ue8m0: { exponentBits: 8, fractionBits: 0, specials: "nan", bareExponent: true },
};

/** A finite one is ±significand × 2^scale. */
export interface Decoded {
  class: "zero" | "subnormal" | "normal" | "infinity" | "nan";
  negative: boolean;
  exponentField: number;
  fraction: bigint;
  significand: bigint;
  scale: number;
}

export function ones(count: number): bigint {
  return (1n << BigInt(count)) - 1n;
}

export function biasOf(format: FloatFormat): number {
  return 2 ** (format.exponentBits - 1) - 1;
}

/** The patterns that mark out a format, without its padding. The NaN is the GPU's: every bit but the sign. */
export function landmarks(format: FloatFormat) {
  const { exponentBits, fractionBits, specials } = format;
  const nan = ones(exponentBits + fractionBits);
  const infinity = ones(exponentBits) << BigInt(fractionBits);
  const largest = { ieee: infinity - 1n, nan: nan - 1n, none: nan }[specials];
  return { sign: nan + 1n, nan, infinity, largest, one: BigInt(biasOf(format)) << BigInt(fractionBits) };
}

export function decode(format: FloatFormat, padded: bigint): Decoded {
  const { fractionBits, bareExponent } = format;
  const { sign, infinity, largest } = landmarks(format);
  const bits = padded >> BigInt(format.padding ?? 0);
  const magnitude = bits & (sign - 1n);
  const exponentField = Number(magnitude >> BigInt(fractionBits));
  const fraction = magnitude & ones(fractionBits);
  const fields = { negative: !bareExponent && (bits & sign) !== 0n, exponentField, fraction };
  if (magnitude > largest) {
    const infinite = format.specials === "ieee" && magnitude === infinity;
    return { ...fields, class: infinite ? "infinity" : "nan", significand: 0n, scale: 0 };
  }
  const scale = exponentField - biasOf(format) - fractionBits;
  if (exponentField === 0 && !bareExponent) {
    return { ...fields, class: fraction === 0n ? "zero" : "subnormal", significand: fraction, scale: scale + 1 };
  }
  return { ...fields, class: "normal", significand: fraction | (1n << BigInt(fractionBits)), scale };
}

/** Exact, since a double holds every value of every format. */
export function toNumber(value: Decoded): number {
  if (value.class === "nan") {
    return Number.NaN;
  }
  const magnitude =
    value.class === "infinity" ? Number.POSITIVE_INFINITY : Number(value.significand) * 2 ** value.scale;
  return value.negative ? -magnitude : magnitude;
}

/** The pattern nearest to a positive numerator / denominator in an IEEE format, with ties to even. */
export function roundRatio(format: FloatFormat, numerator: bigint, denominator: bigint): bigint {
  const over = (power: number): [bigint, bigint] =>
    power < 0 ? [numerator << BigInt(-power), denominator] : [numerator, denominator << BigInt(power)];
  const guess = numerator.toString(2).length - denominator.toString(2).length;
  const [high, low] = over(guess);
  const minExponent = 1 - biasOf(format);
  const exponent = Math.max(high < low ? guess - 1 : guess, minExponent);
  const significand = divideToEven(...over(exponent - format.fractionBits));
  // The leading one adds itself to the exponent field, and so does a carry out of the fraction.
  const bits = (BigInt(exponent - minExponent) << BigInt(format.fractionBits)) + significand;
  const { infinity } = landmarks(format);
  return bits < infinity ? bits : infinity;
}

export function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceRest = 2n * (dividend % divisor);
  return twiceRest > divisor || (twiceRest === divisor && quotient % 2n === 1n) ? quotient + 1n : quotient;
}
