import type { Example } from "../api/types";

const INTRINSIC = /\b(?:__\w+|llvm\.[\w.]+)/g;

/** The examples that hold every word of the query: first those whose title or instructions do, and else in order. */
export function searchExamples(examples: Example[], query: string): Example[] {
  const words = query.split(/[\s,;]+/).filter(Boolean);
  const holdsAll = (texts: string[]) => words.every((word) => texts.some((text) => mentions(text, word)));
  const found = examples.filter((example) => holdsAll([...headline(example), ...details(example)]));
  const best = found.filter((example) => holdsAll(headline(example)));
  return [...new Set([...best, ...found])];
}

function headline({ title, instructions }: Example): string[] {
  return [title, ...instructions];
}

function details({ category, description, document }: Example): string[] {
  const { language, source, target } = document;
  return [category, description, language, target?.sm ?? "", ...(source.match(INTRINSIC) ?? [])];
}

/** A word must start where one of the text's does, so that "f16" does not find "bf16", nor "sin" "using". */
function mentions(text: string, word: string): boolean {
  const [whole, part] = [text.toLowerCase(), word.toLowerCase().replace(/^@/, "")];
  for (let at = whole.indexOf(part); at >= 0 && part; at = whole.indexOf(part, at + 1)) {
    if (!/^[a-z\d]{2}/.test((whole[at - 1] ?? " ") + part)) {
      return true;
    }
  }
  return false;
}
