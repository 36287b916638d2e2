// What opening files does to the page. Each way gives the words that tell the user.

import { allFiles, mainName, withText } from "../model/documentFiles";
import { filesIn } from "../model/dropped";
import { languageOfFile, readSource } from "../model/files";
import {
  bytesOf,
  type Chosen,
  checkLimits,
  chooseMain,
  isCpp,
  isHeader,
  JUNK,
  listNames,
  loneSource,
  type NamedText,
  placeFor,
  readCpp,
} from "../model/folder";
import { plural } from "../model/text";
import type { FilePage } from "./files";

export async function openFiles(page: FilePage, files: File[], entries: FileSystemEntry[]): Promise<string> {
  const chosen = entries.some(({ isDirectory }) => isDirectory)
    ? await filesIn(entries)
    : files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  const [first, ...others] = chosen;
  if (areWantedHeaders(page, chosen)) {
    return addHeaders(page, chosen);
  }
  if (first && others.length === 0) {
    return openOne(page, first.file);
  }
  const hasCpp = chosen.some(({ path }) => isCpp(path) && !JUNK.test(path.replace(/^[^/]*\//, "")));
  return hasCpp ? openSeveral(page, chosen) : openOne(page, loneSource(chosen));
}

/** A document of its own, for the present target and level. */
async function openOne({ source, toolchain, opening }: FilePage, file: File): Promise<string> {
  const text = await readSource(file, toolchain.sourceLimit);
  const language = languageOfFile(file.name) ?? (isCpp(file.name) ? "cuda" : undefined);
  opening.openFile({ ...source.settingsFor(language ?? source.languageId.value), source: text }, file.name);
  return `Opened ${file.name}${language ? "" : ` as ${source.language.value?.name}`}`;
}

async function openSeveral({ source, toolchain, opening }: FilePage, chosen: Chosen[]): Promise<string> {
  const { files, leftOut } = await readCpp(chosen, toolchain);
  const { main, others, rivals } = chooseMain(files);
  if (!main) {
    throw new Error(`None of these files is a source that can be read: ${listNames(leftOut)}.`);
  }
  checkLimits(1 + others.length, bytesOf([main, ...others]), toolchain);
  const beside = others.length > 0 && { name: main.name, files: others };
  opening.openFile({ ...source.settingsFor("cuda"), source: main.source, ...beside }, main.name);
  return [
    `Opened ${main.name}${beside ? ` and ${plural(others.length, "more file")}` : ""}.`,
    rivals.length > 0 && `Left out, as other programs with their own main: ${listNames(namesOf(rivals))}.`,
    leftOut.length > 0 && `Left out, as no sources: ${listNames(leftOut)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const namesOf = (files: NamedText[]) => files.map(({ name }) => name);

/** Headers alone are meant for the open document, if that includes one of them. */
function areWantedHeaders({ source }: FilePage, chosen: Chosen[]): boolean {
  const hasOnlyHeaders = source.languageId.value === "cuda" && chosen.every(({ path }) => isHeader(path));
  return hasOnlyHeaders && chosen.some(({ path }) => placeFor(path, source.texts.value));
}

async function addHeaders({ source, toolchain, opening }: FilePage, chosen: Chosen[]): Promise<string> {
  const { files, leftOut } = await readCpp(chosen, toolchain);
  let program = source.program.value;
  const added: string[] = [];
  // One header may say where another belongs, so those that have a place go first.
  for (let waiting = files; waiting[0]; ) {
    const next = waiting.find(({ name }) => placeFor(name, program)) ?? waiting[0];
    const place = placeFor(next.name, program);
    const name = place && !added.includes(place) ? place : next.name;
    program = withText(program, name === mainName(program) ? "" : name, next.source);
    added.push(name);
    waiting = waiting.filter((file) => file !== next);
  }
  if (added.length === 0) {
    throw new Error(`None of these files is a source that can be read: ${listNames(leftOut)}.`);
  }
  checkLimits(allFiles(program).length, bytesOf(allFiles(program)), toolchain);
  opening.rewrite(program, "");
  return `Added ${listNames(added)}.${leftOut.length > 0 ? ` Left out, as no sources: ${listNames(leftOut)}.` : ""}`;
}
