import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import { cuda } from "./cuda";
import { hlsl } from "./hlsl";
import { llvm } from "./llvm";
import { ptx } from "./ptx";

export const languages = new Map([
  ["llvm", StreamLanguage.define(llvm)],
  ["cuda", StreamLanguage.define(cuda)],
  ["hlsl", StreamLanguage.define(hlsl)],
  ["ptx", StreamLanguage.define(ptx)],
]);

export const highlighter = tagHighlighter([
  { tag: tags.comment, class: "syntax-comment" },
  { tag: tags.keyword, class: "syntax-keyword" },
  { tag: tags.modifier, class: "syntax-modifier" },
  { tag: tags.typeName, class: "syntax-type" },
  { tag: tags.variableName, class: "syntax-variable" },
  { tag: tags.function(tags.variableName), class: "syntax-function" },
  { tag: tags.labelName, class: "syntax-label" },
  { tag: tags.number, class: "syntax-number" },
  { tag: tags.string, class: "syntax-string" },
  { tag: tags.meta, class: "syntax-meta" },
]);

/** Highlighting for a language of the API. One that the page does not know is plain text. */
export function languageSupport(id: string): Extension {
  return [languages.get(id) ?? [], syntaxHighlighting(highlighter)];
}
