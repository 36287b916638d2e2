// Which parameter a value belongs to, when the source has changed since it was typed.

import type { Launch, Param, PtxFunction } from "../api/types";
import { defaultField, type Field, fieldOf, fits } from "./fields";
import { type Geometry, geometryOf, isSingleThread } from "./geometry";
import { vectorOf } from "./vectors";

/** The block that is proposed where a source says nothing. */
const ONE_WARP = "32,1,1";

/** What the user has given for a function. The rest follows the server's proposal. */
export interface Typed {
  /** By `slotOf`. */
  fields: Record<string, Field>;
  geometry: Partial<Geometry>;
}

/** A draft's launch also has the form as it was typed, which no document can hold. */
export interface SavedLaunch extends Launch {
  form?: {
    sourceName: string;
    /** One for each argument, or null where it was the proposal's. */
    fields: (Field | null)[];
    geometry: Partial<Geometry>;
  };
}

/** A value belongs to a name and a type, so it outlives reordering, and comes back when a type is changed back. */
export function slotOf(param: Param): string {
  const { name, kind, type, size } = param;
  const vector = vectorOf(param);
  return `${name} ${kind} ${vector ? `${vector.type}x${vector.count}` : type} ${size}`;
}

/** Kernels share what is typed, and so do plain functions. A kernel whose source shapes its launch has its own. */
export function scopeOf({ kernel, sourceName, launchLine, sharedBytes, block }: PtxFunction): string {
  if (!kernel) {
    return "function";
  }
  return launchLine || sharedBytes || String(block) !== ONE_WARP ? `kernel ${sourceName}` : "kernel";
}

/**
 * Where the value at an index goes: to the parameter of its name. If that is gone, or the value has none, it stays in
 * its place, unless another value claims that. The result is -1 if it goes nowhere.
 */
function destination(index: number, names: (string | undefined)[], params: Param[]): number {
  const name = names[index];
  const inPlace = params[index];
  const namesake = name && inPlace?.name !== name ? params.findIndex((param) => param.name === name) : -1;
  if (namesake >= 0) {
    return namesake;
  }
  return inPlace && (inPlace.name === name || !names.includes(inPlace.name)) ? index : -1;
}

interface Given {
  entry: PtxFunction;
  typed: Typed;
}

/** What is typed for a function after an edit of the source: values follow parameters that were moved or renamed. */
export function carry(before: Given, after: Given): Typed {
  const slotsOf = ({ entry }: Given) => entry.params.map(slotOf).join();
  const sharesScope = scopeOf(before.entry) === scopeOf(after.entry);
  const isSameFunction = before.entry.sourceName === after.entry.sourceName;
  if (!sharesScope && !isSameFunction && slotsOf(before) !== slotsOf(after)) {
    return after.typed;
  }
  const fields = { ...after.typed.fields };
  const names = before.entry.params.map(({ name }) => name);
  for (const [index, old] of before.entry.params.entries()) {
    const at = destination(index, names, after.entry.params);
    const param = after.entry.params[at];
    // A proposed number depends on its place, so one that moves is kept as if typed.
    const moved = isSameFunction && at !== index && isGuessedNumber(old, before.entry);
    const field = before.typed.fields[slotOf(old)] ?? (moved && defaultField(old));
    if (param && field && slotOf({ ...old, name: param.name }) === slotOf(param)) {
      fields[slotOf(param)] = field;
    }
  }
  const isSameKind = after.entry.kernel === before.entry.kernel;
  return { fields, geometry: isSameKind ? before.typed.geometry : after.typed.geometry };
}

function isGuessedNumber(param: Param, entry: PtxFunction): boolean {
  return param.kind === "scalar" && !entry.launchLine;
}

/** A stored launch as typed for a function. `leftOut` names the arguments that have no place in it. */
export function typedFrom(loaded: SavedLaunch, entry: PtxFunction): Typed & { leftOut: string[] } {
  const { args = [], form } = loaded;
  const names = args.map(({ name }) => name);
  const fields: Record<string, Field> = {};
  const leftOut: string[] = [];
  for (const [index, argument] of args.entries()) {
    const at = destination(index, names, entry.params);
    const param = entry.params[at];
    const field = form?.fields[index];
    const wasProposed = field === null;
    if (!param || !fits(argument, param)) {
      leftOut.push(...(wasProposed ? [] : [argument.name ? `“${argument.name}”` : String(index + 1)]));
    } else if (!wasProposed || (at !== index && isGuessedNumber(param, entry))) {
      fields[slotOf(param)] = field ?? fieldOf(argument, param);
    }
  }
  const hasShape = entry.kernel || !isSingleThread(loaded);
  return { fields, geometry: form?.geometry ?? (hasShape ? geometryOf(loaded) : {}), leftOut };
}
