// The server turns text into bits. These checks only let the form point at the field that it would refuse.

const INTEGER_TYPES = ["u", "s", "b"].flatMap((kind) => [8, 16, 32, 64].map((bits) => `${kind}${bits}`));

export const NUMBER_TYPES = ["f16", "bf16", "f32", "f64", ...INTEGER_TYPES];

const BIT_PATTERN = /^0(?:x(?:_?[\da-f])+|b(?:_?[01])+)$/;
const INTEGER = /^(?:[-+]?\d+|-0x(?:_?[\da-f])+)$/;
const DECIMAL = /^(?:[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)|nan)$/;

/** The width of a type in NUMBER_TYPES. */
export function bitsOf(type: string): number {
  return Number(type.replace(/^\D+/, ""));
}

/** Says what is wrong with a value, if anything. */
export function checkNumber(type: string, typed: string): string | undefined {
  const shown = typed.trim();
  const text = shown.replaceAll("−", "-").toLowerCase();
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
  if (text === "true" || text === "false") {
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
