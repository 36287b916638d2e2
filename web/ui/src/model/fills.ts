// Contents that the form makes up. A document stores the values, so a link does not depend on how they were made.

import { FLOAT_FORMATS } from "./floats";
import { checkList, parseList } from "./lists";
import { checkNumber, normalise, splitDecimal } from "./numbers";
import type { Parsed } from "./parsed";
import { formatCount } from "./text";

/** Each setting is text, which may not be valid yet. */
export type Recipe = { from: string; step: string } | { from: string; to: string; seed: string } | { values: string };

/** So many values still fit in a link. */
const MOST_VALUES = 65536;
/** Random floats lie on a grid of at least a million steps. */
const RANDOM_DIGITS = 6;
const SETTING = /^[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[-+]?\d{1,3})?$/;

export function defaultRecipe(form: string, type: string): Recipe | undefined {
  if (form === "random") {
    return type in FLOAT_FORMATS ? { from: "-1", to: "1", seed: "1" } : { from: "0", to: "99", seed: "1" };
  }
  if (form === "repeat") {
    return { values: "1" };
  }
  return form === "ramp" ? { from: "0", step: "1" } : undefined;
}

export function generate(recipe: Recipe, type: string, count: number): Parsed<string[]> {
  if (count > MOST_VALUES) {
    return { error: `A ramp or a random fill has at most ${formatCount(MOST_VALUES)} values. Zeros can have more.` };
  }
  if ("values" in recipe) {
    const { value: values, error } = parseList(type, recipe.values);
    return values
      ? { value: Array.from({ length: count }, (_, index) => values[index % values.length] ?? "") }
      : { error };
  }
  for (const [name, text] of Object.entries(recipe)) {
    const error = checkSetting(name, text, type);
    if (error) {
      return { error: `“${name}”: ${error}` };
    }
  }
  if ("step" in recipe) {
    const { first, second: step, power } = onOneScale(recipe.from, recipe.step, 0);
    return checkList(
      type,
      Array.from({ length: count }, (_, index) => spell(first + BigInt(index) * step, power)),
    );
  }
  const { first, second: last, power } = onOneScale(recipe.from, recipe.to, type in FLOAT_FORMATS ? RANDOM_DIGITS : 0);
  if (last < first) {
    return { error: "“to” is less than “from”." };
  }
  const next = splitMix(BigInt(normalise(recipe.seed)));
  const draw = () => first + ((((next() << 64n) | next()) * (last - first + 1n)) >> 128n);
  return { value: Array.from({ length: count }, () => spell(draw(), power)) };
}

function checkSetting(name: string, typed: string, type: string): string | undefined {
  const text = normalise(typed);
  const whole = name === "seed" || !(type in FLOAT_FORMATS);
  if (!(whole ? /^[-+]?\d{1,20}$/ : SETTING).test(text)) {
    return whole ? "Write a whole number, such as 1." : "Write a decimal, such as 0.25.";
  }
  return name === "from" || name === "to" ? checkNumber(type, text) : undefined;
}

/** Two decimals as whole multiples of one power of ten, so that steps of 0.1 gather no error. */
function onOneScale(a: string, b: string, extraDigits: number) {
  const parts = [a, b].map((text) => splitDecimal(normalise(text)));
  const power = Math.min(...parts.filter(({ whole }) => whole !== 0n).map((part) => part.power), 0) - extraDigits;
  const [first = 0n, second = 0n] = parts.map((part) => part.whole * 10n ** BigInt(Math.max(part.power - power, 0)));
  return { first, second, power };
}

function spell(whole: bigint, power: number): string {
  if (power === 0) {
    return String(whole);
  }
  const digits = String(whole < 0n ? -whole : whole).padStart(1 - power, "0");
  const fraction = digits.slice(power).replace(/0+$/, "");
  return `${whole < 0n ? "-" : ""}${digits.slice(0, power)}${fraction && "."}${fraction}`;
}

/** The SplitMix64 generator. */
function splitMix(seed: bigint): () => bigint {
  let state = seed;
  const mix = (value: bigint, shift: bigint, factor: bigint) => BigInt.asUintN(64, (value ^ (value >> shift)) * factor);
  return () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    return mix(mix(mix(state, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n, 1n);
  };
}
