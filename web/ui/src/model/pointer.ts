// Where in a buffer an argument points.

import type { Argument } from "../api/types";
import type { Parsed } from "./parsed";

export interface Pointer {
  /** In elements, as typed. */
  offset: string;
  /** The parameter whose buffer it is, if not its own. */
  into?: string;
}

export function pointerOf({ offset, into }: Argument): Pointer | undefined {
  return offset || into ? { offset: String(offset ?? 0), into } : undefined;
}

/** `contents` is the argument's own buffer, which does not count when it points into another's. */
export function parsePointer({ offset, into }: Pointer, type: string, contents: Parsed<Argument>): Parsed<Argument> {
  if (!/^\s*\d{1,10}\s*$/.test(offset)) {
    return { error: "Enter how many elements it points past the buffer's start, such as 1." };
  }
  const target = into ? { type, into } : contents.value;
  return target ? { value: { ...target, offset: Number(offset) || undefined } } : contents;
}
