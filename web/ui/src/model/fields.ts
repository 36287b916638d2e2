// A field is an argument as the form holds it: as text, which may not be valid yet.

import type { Argument, Param } from "../api/types";
import { bitsOf, checkNumber, NUMBER_TYPES } from "./numbers";
import type { Parsed } from "./parsed";
import { nearestSurface, parseSurface, type SurfaceShape, shapeOf } from "./surface";
import { plural } from "./text";

/** How the text of a field is read. "values", "zeros" and "raw" all make a buffer. */
export type Form = "scalar" | "bytes" | "values" | "zeros" | "raw";

export interface TextField {
  form: Form;
  type: string;
  text: string;
  /** Makes a buffer's contents those of a surface. */
  surface?: SurfaceShape;
}

/** An argument that came in a document and that the form cannot edit. It is passed on as it is. */
export interface FixedField {
  form: "fixed";
  argument: Argument;
}

export type Field = TextField | FixedField;

const DEFAULT_COUNT = 32;
const POINTER_BYTES = 8;

export function isBuffer(form: Field["form"]): boolean {
  return form === "values" || form === "zeros" || form === "raw";
}

export function fieldOf(argument: Argument): Field {
  const { type, buffer, surface } = argument;
  if (surface) {
    const contents = fieldOf({ type, buffer: surface });
    return contents.form === "fixed" ? { form: "fixed", argument } : { ...contents, surface: shapeOf(surface) };
  }
  if (buffer?.values) {
    return { form: "values", type, text: buffer.values.join(", ") };
  }
  if (buffer?.base64) {
    return hexField("raw", argument, buffer.base64);
  }
  if (buffer) {
    return { form: "zeros", type, text: String(buffer.count ?? 0) };
  }
  if (type === "bytes") {
    return hexField("bytes", argument, argument.base64 ?? "");
  }
  return { form: "scalar", type, text: argument.value ?? "" };
}

function hexField(form: Form, argument: Argument, base64: string): Field {
  try {
    const bytes = Array.from(atob(base64), (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0"));
    return { form, type: argument.type, text: bytes.join(" ") };
  } catch {
    // A link may hold anything. The server will say what is wrong with it.
    return { form: "fixed", argument };
  }
}

export function defaultField(param: Param): Field {
  return param.default ? fieldOf(param.default) : blankField("bytes", "bytes", param);
}

export function blankField(form: Form, type: string, param: Param): TextField {
  const zeroBytes = (count: number) => Array(count).fill("00").join(" ");
  const texts: Record<Form, string> = {
    scalar: "0",
    values: "1, 2, 3, 4",
    zeros: String(DEFAULT_COUNT),
    bytes: zeroBytes(param.size),
    raw: zeroBytes(POINTER_BYTES),
  };
  return { form, type, text: texts[form] };
}

export function takesBuffer(param: Param): boolean {
  return param.kind === "buffer" || param.size === POINTER_BYTES;
}

/** The types that a scalar for this parameter may be written in. */
export function scalarTypes(param: Param): string[] {
  const declared = param.kind === "scalar" && NUMBER_TYPES.includes(param.type);
  const bits = declared ? bitsOf(param.type) : param.size * 8;
  return NUMBER_TYPES.filter((type) => bitsOf(type) === bits);
}

export function fits(argument: Argument, param: Param): boolean {
  if (argument.buffer || argument.surface) {
    return takesBuffer(param);
  }
  // The ABI widens small integers, so a scalar may be narrower than its parameter.
  return argument.type === "bytes" || bitsOf(argument.type) <= param.size * 8;
}

export function parseField(field: Field, param: Param): Parsed<Argument> {
  if (field.form === "fixed") {
    return { value: field.argument };
  }
  const parsers = { scalar: parseScalar, bytes: parseBytes, values: parseValues, zeros: parseZeros, raw: parseRaw };
  if (field.surface) {
    const contents: Parsed<Argument> =
      field.form === "zeros" ? { value: { type: field.type } } : parsers[field.form](field, param);
    return contents.value ? parseSurface(field.surface, contents.value) : contents;
  }
  return parsers[field.form](field, param);
}

/** The nearest that a document can come to a field that does not parse, so that a reload keeps what was typed. */
export function unparsedArgument(field: Field): Argument {
  if (field.form === "fixed") {
    return field.argument;
  }
  const { form, type, text, surface } = field;
  if (surface) {
    return { type, surface: { ...nearestSurface(surface), values: form === "values" ? [text] : undefined } };
  }
  if (form === "scalar") {
    return { type, value: text };
  }
  return form === "bytes" ? { type } : { type, buffer: form === "values" ? { values: [text] } : {} };
}

function parseScalar({ type, text }: TextField): Parsed<Argument> {
  const error = checkNumber(type, text);
  return error ? { error } : { value: { type, value: text.trim() } };
}

function parseValues({ type, text }: TextField): Parsed<Argument> {
  // A list pasted from a program comes in brackets, and may end in a comma.
  const list = text.replace(/^[\s[{(]+/, "").replace(/[\s\]}),;]+$/, "");
  const values = list.split(/\s*[,;]\s*|\s+/);
  for (const [index, value] of values.entries()) {
    const error = checkNumber(type, value);
    if (error) {
      return { error: `Element ${index}: ${error}` };
    }
  }
  return { value: { type, buffer: { values } } };
}

function parseZeros({ type, text }: TextField): Parsed<Argument> {
  if (!/^\s*0*[1-9]\d{0,9}\s*$/.test(text)) {
    return { error: "Enter how many elements the buffer has, such as 32." };
  }
  return { value: { type, buffer: { count: Number(text) } } };
}

function parseBytes({ text }: TextField, param: Param): Parsed<Argument> {
  const { value: bytes, error } = parseHex(text);
  if (bytes === undefined) {
    return { error };
  }
  if (bytes.length !== param.size) {
    return { error: `The parameter takes ${plural(param.size, "byte")}, and this is ${bytes.length}.` };
  }
  return { value: { type: "bytes", base64: btoa(bytes) } };
}

function parseRaw({ type, text }: TextField): Parsed<Argument> {
  const { value: bytes, error } = parseHex(text);
  return bytes === undefined ? { error } : { value: { type, buffer: { base64: btoa(bytes) } } };
}

/** Gives one character for each byte. "0x1234" is refused, because it reads as a number, whose bytes run the other way. */
function parseHex(text: string): Parsed<string> {
  const groups = text.split(/[\s,]+/).filter(Boolean);
  if (groups.length === 0 || !groups.every((group) => /^(?:0x[\da-f]{2}|(?:[\da-f]{2})+)$/i.test(group))) {
    return { error: "Write each byte as two hex digits, lowest address first: 00 00 80 3f." };
  }
  const digits = groups.map((group) => group.replace(/^0x/i, "")).join("");
  return { value: digits.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))) };
}
