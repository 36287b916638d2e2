// A document's files. As in the API, the main source goes by the empty name.

import type { Program } from "../api/types";
import { replacesMostOf } from "./text";

export type Texts = Pick<Program, "source" | "name" | "files">;

/** A line of one of the files. */
export interface Position {
  file?: string;
  line: number;
}

export const mainName = ({ name }: Pick<Texts, "name">) => name || "main.cu";

export function textOf({ source, files }: Texts, file = ""): string | undefined {
  return file ? files?.find(({ name }) => name === file)?.source : source;
}

/** The text of each file, by name. */
export function textsOf({ source, files = [] }: Texts): Map<string, string> {
  return new Map([["", source], ...files.map(({ name, source }) => [name, source] as const)]);
}

/** Every file under its own name, the main source first. */
export function allFiles(texts: Texts) {
  return [{ name: mainName(texts), source: texts.source }, ...(texts.files ?? [])];
}

/** Gives a file another text. One that is new is added. */
export function withText<T extends Texts>(texts: T, file: string, source: string): T {
  if (!file) {
    return { ...texts, source };
  }
  const files = texts.files ?? [];
  const at = files.findIndex(({ name }) => name === file);
  return { ...texts, files: at < 0 ? [...files, { name: file, source }] : files.with(at, { name: file, source }) };
}

export function haveSameFiles({ files: a = [] }: Texts, { files: b = [] }: Texts): boolean {
  return a.length === b.length && a.every(({ name, source }, at) => name === b[at]?.name && source === b[at]?.source);
}

export function isBlank(texts: Texts): boolean {
  return allFiles(texts).every(({ source }) => source.trim() === "");
}

/** Whether a change takes away most of some file. A file that only has another name loses nothing. */
export function losesText(before: Texts, after: Texts): boolean {
  const texts = textsOf(after);
  const kept = [...texts.values()];
  return [...textsOf(before)].some(([file, text]) => {
    const now = texts.get(file);
    return now === undefined ? text.trim() !== "" && !kept.includes(text) : now !== text && replacesMostOf(text, now);
  });
}

/** Such as "line 7" in the main source, and "say.h:7" in another file. */
export function placeName({ file, line }: Position): string {
  return file ? `${file}:${line}` : `line ${line}`;
}
