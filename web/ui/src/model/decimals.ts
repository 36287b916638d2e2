import { type Decoded, decode, divideToEven, F32, toNumber } from "./floats";

/** The first digit stands for 10^exponent. */
interface Digits {
  digits: string;
  exponent: number;
}

/** Beyond this many zeros after the point, an exact value is easier to read with an exponent. */
const MOST_LEADING_ZEROS = 6;

/** Shortest digits are written without an exponent while theirs is in this range. */
const [LOWEST_PLAIN_EXPONENT, HIGHEST_PLAIN_EXPONENT] = [-5, 15];

/** Every digit of a finite value, or the first `most` of them and then "…". */
export function exactDecimal({ negative, significand, scale }: Decoded, most = Number.POSITIVE_INFINITY): string {
  const sign = negative ? "-" : "";
  if (significand === 0n) {
    return `${sign}0`;
  }
  const { digits, exponent } = digitsOf(significand * decimalUnit(scale), Math.min(scale, 0));
  const shown = { digits: digits.length > most ? `${digits.slice(0, most)}…` : digits, exponent };
  const plain = exponent >= -MOST_LEADING_ZEROS - 1 && exponent < most - 1;
  return sign + (plain ? positional(shown) : scientific(shown));
}

/** The text of internal/base/number/format.go: the shortest digits that read back, as an f64 or else as an f32. */
export function shortDecimal(value: Decoded, isDouble: boolean): string {
  const sign = value.negative ? "-" : "";
  if (value.class === "nan") {
    return "nan";
  }
  if (value.class === "infinity" || value.class === "zero") {
    return sign + (value.class === "zero" ? "0" : "inf");
  }
  const magnitude = Math.abs(toNumber(value));
  const shortest = isDouble ? shortestOfDouble(magnitude) : shortestOfSingle(magnitude);
  if (shortest.exponent < LOWEST_PLAIN_EXPONENT || shortest.exponent > HIGHEST_PLAIN_EXPONENT) {
    return sign + scientific(shortest);
  }
  // The shortest digits of a whole number would be padded with zeros that are not its own.
  return sign + (Number.isInteger(magnitude) ? String(BigInt(magnitude)) : positional(shortest));
}

function shortestOfDouble(magnitude: number): Digits {
  const [mantissa = "", exponent] = magnitude.toExponential().split("e");
  return { digits: mantissa.replace(".", ""), exponent: Number(exponent) };
}

function shortestOfSingle(magnitude: number): Digits {
  const [bits = 0] = new Uint32Array(Float32Array.of(magnitude).buffer);
  const { significand, scale, fraction, exponentField } = decode(F32, BigInt(bits));
  const quarterUlp = decimalUnit(scale - 2);
  const exact = 4n * significand * quarterUlp;
  // The gap below a power of two is half as wide, and a tie reads back only to an even significand.
  const open = significand % 2n;
  const lowest = exact - (fraction === 0n && exponentField > 1 ? 1n : 2n) * quarterUlp + open;
  const highest = exact + 2n * quarterUlp - open;
  let unit = 10n ** BigInt(String(highest - lowest).length);
  while (highest - (highest % unit) < lowest) {
    unit /= 10n;
  }
  const nearest = divideToEven(exact, unit) * unit;
  return digitsOf(nearest < lowest ? nearest + unit : nearest, Math.min(scale - 2, 0));
}

/** 2^scale, in units of 10^scale if the scale is negative. */
function decimalUnit(scale: number): bigint {
  return scale < 0 ? 5n ** BigInt(-scale) : 1n << BigInt(scale);
}

function digitsOf(whole: bigint, powerOfTen: number): Digits {
  const text = String(whole);
  return { digits: text.replace(/0+$/, ""), exponent: text.length - 1 + powerOfTen };
}

function positional({ digits, exponent }: Digits): string {
  if (exponent < 0) {
    return `0.${"0".repeat(-exponent - 1)}${digits}`;
  }
  return withPoint(digits.padEnd(exponent + 1, "0"), exponent + 1);
}

function scientific({ digits, exponent }: Digits): string {
  return `${withPoint(digits, 1)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function withPoint(digits: string, at: number): string {
  return digits.length > at ? `${digits.slice(0, at)}.${digits.slice(at)}` : digits;
}
