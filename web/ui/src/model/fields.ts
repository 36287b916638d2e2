// A field is an argument as the form holds it: as text, which may not be valid yet.

import type { Argument, Param } from "../api/types";
import { defaultRecipe, generate, type Recipe } from "./fills";
import { hexOf, parseHex } from "./hex";
import { parseList, plainNumber } from "./lists";
import { bitsOf, checkNumber, NUMBER_TYPES } from "./numbers";
import type { Parsed } from "./parsed";
import { type Pointer, parsePointer, pointerOf } from "./pointer";
import { nearestSurface, parseSurface, type SurfaceShape, shapeOf, valueCount } from "./surface";
import { plural } from "./text";
import { packVector, unpackVector, vectorOf } from "./vectors";

/** How the text of a field is read. All but the first three make a buffer. */
export type Form = "scalar" | "bytes" | "vector" | "values" | "zeros" | "ramp" | "random" | "repeat" | "raw";

export interface TextField {
  form: Form;
  type: string;
  text: string;
  /** How a ramp, or random or repeated values, are made. `text` is then their count. */
  recipe?: Recipe;
  /** Makes a buffer's contents those of a surface. */
  surface?: SurfaceShape;
  /** Set where a buffer's argument points past its start, or into another's. */
  pointer?: Pointer;
  /** What was typed in the forms that the field has had before. */
  kept?: Partial<Record<Form, Pick<TextField, "text" | "recipe">>>;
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
  return form === "values" || form === "raw" || isCounted(form);
}

/** Whether the text is a count of elements, which a surface has from its shape. */
export function isCounted(form: Field["form"]): boolean {
  return form === "zeros" || form === "ramp" || form === "random" || form === "repeat";
}

export function fieldOf(argument: Argument, param?: Param): Field {
  const pointer = pointerOf(argument);
  const field = contentsOf(argument.into ? { ...argument, buffer: { count: DEFAULT_COUNT } } : argument, param);
  return pointer && field.form !== "fixed" ? { ...field, pointer } : field;
}

function contentsOf(argument: Argument, param?: Param): Field {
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
  if (buffer?.repeat) {
    return { form: "repeat", type, text: String(buffer.count ?? 0), recipe: { values: buffer.repeat.join(", ") } };
  }
  if (buffer) {
    return { form: "zeros", type, text: String(buffer.count ?? 0) };
  }
  if (type === "bytes") {
    const field = hexField("bytes", argument, argument.base64 ?? "");
    return (param && field.form === "bytes" && asVector(field, param)) || field;
  }
  return { form: "scalar", type, text: argument.value ?? "" };
}

function hexField(form: Form, argument: Argument, base64: string): Field {
  try {
    return { form, type: argument.type, text: hexOf(base64) };
  } catch {
    // A link may hold anything. The server will say what is wrong with it.
    return { form: "fixed", argument };
  }
}

/** The same bytes as a list of elements, if the parameter is a vector and the list loses nothing. */
function asVector(field: TextField, param: Param): TextField | undefined {
  const vector = vectorOf(param);
  const bytes = parseHex(field.text).value;
  const elements = vector && bytes?.length === param.size && unpackVector(vector, bytes);
  return elements ? { form: "vector", type: vector.type, text: elements.join(", ") } : undefined;
}

/** The field in another form, with what was typed in that form before. */
export function reform(field: TextField, form: Form, type: string, param: Param): TextField {
  if (form === field.form) {
    return { ...field, type };
  }
  const { [form]: earlier, ...others } = field.kept ?? {};
  const kept = { ...others, [field.form]: { text: field.text, recipe: field.recipe } };
  const converted = convert(field, form, type, param);
  // A vector and its bytes are two views of one value.
  const isSameValue = [form, field.form].sort().join() === "bytes,vector" && parseField(field, param).value;
  // Values that were made up can become a list, unless one was typed.
  const proposed = param.default?.buffer?.values?.join(", ");
  const spellsOut = form === "values" && field.recipe && earlier?.text === proposed;
  const pointer = isBuffer(form) && field.pointer;
  return { ...converted, ...(!isSameValue && !spellsOut && earlier), ...(pointer && { pointer }), kept };
}

/** Keeps a field's value, or else its length, where the form can hold that. */
function convert(field: TextField, form: Form, type: string, param: Param): TextField {
  const blank = { ...blankField(form, type, param), surface: field.surface };
  const { base64, buffer, surface } = parseField(field, param).value ?? {};
  const values = (buffer ?? surface)?.values;
  const count = values?.length ?? buffer?.count;
  if (base64 && form === "vector") {
    return asVector({ ...blank, text: hexOf(base64) }, param) ?? blank;
  }
  const texts: Partial<Record<Form, string>> = { bytes: base64 && hexOf(base64), values: values?.join(", ") };
  return { ...blank, text: (isCounted(form) ? count?.toString() : texts[form]) ?? blank.text };
}

export function defaultField(param: Param): Field {
  return param.default ? fieldOf(param.default, param) : blankField("bytes", "bytes", param);
}

function blankField(form: Form, type: string, param: Param): TextField {
  const zeroBytes = (count: number) => Array(count).fill("00").join(" ");
  const texts: Record<Form, string> = {
    scalar: "0",
    values: "1, 2, 3, 4",
    vector: Array(vectorOf(param)?.count ?? 0)
      .fill("0")
      .join(", "),
    zeros: String(DEFAULT_COUNT),
    ramp: String(DEFAULT_COUNT),
    random: String(DEFAULT_COUNT),
    repeat: String(DEFAULT_COUNT),
    bytes: zeroBytes(param.size),
    raw: zeroBytes(POINTER_BYTES),
  };
  return { form, type, text: texts[form], recipe: defaultRecipe(form, type) };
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
  if (argument.buffer || argument.surface || argument.into) {
    return takesBuffer(param);
  }
  // The ABI widens small integers, so a scalar may be narrower than its parameter.
  return argument.type === "bytes" || bitsOf(argument.type) <= param.size * 8;
}

const PARSERS: Record<Form, (field: TextField, param: Param) => Parsed<Argument>> = {
  scalar: parseScalar,
  bytes: parseBytes,
  vector: parseVector,
  values: parseValues,
  zeros: parseCounted,
  ramp: parseCounted,
  random: parseCounted,
  repeat: parseCounted,
  raw: parseRaw,
};

export function parseField(field: Field, param: Param): Parsed<Argument> {
  if (field.form === "fixed") {
    return { value: field.argument };
  }
  const parse = PARSERS[field.form];
  if (!field.surface) {
    return field.pointer ? parsePointer(field.pointer, field.type, parse(field, param)) : parse(field, param);
  }
  const count = valueCount(field.surface);
  if (field.form === "zeros" || count === undefined) {
    return parseSurface(field.surface, { type: field.type });
  }
  const contents = parse(isCounted(field.form) ? { ...field, text: String(count) } : field, param);
  return contents.value ? parseSurface(field.surface, contents.value) : contents;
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
  return isBuffer(form) ? { type, buffer: form === "values" ? { values: [text] } : {} } : { type: "bytes" };
}

function parseScalar({ type, text }: TextField): Parsed<Argument> {
  const value = plainNumber(type, text);
  const error = checkNumber(type, value);
  return error ? { error } : { value: { type, value } };
}

function parseValues({ type, text }: TextField): Parsed<Argument> {
  return bufferOf(type, parseList(type, text));
}

function bufferOf(type: string, { value: values, error }: Parsed<string[]>): Parsed<Argument> {
  return values ? { value: { type, buffer: { values } } } : { error };
}

function parseCounted({ type, text, recipe, surface }: TextField): Parsed<Argument> {
  if (!/^\s*0*[1-9]\d{0,9}\s*$/.test(text)) {
    return { error: "Enter how many elements the buffer has, such as 32." };
  }
  const count = Number(text);
  if (recipe && "values" in recipe && !surface) {
    const { value: repeat, error } = parseList(type, recipe.values);
    return repeat ? { value: { type, buffer: { count, repeat } } } : { error };
  }
  return recipe ? bufferOf(type, generate(recipe, type, count)) : { value: { type, buffer: { count } } };
}

function parseVector({ text }: TextField, param: Param): Parsed<Argument> {
  const { value: bytes, error } = packVector(param, text);
  return bytes === undefined ? { error } : { value: { type: "bytes", base64: btoa(bytes) } };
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
