// Finds the intrinsic or builtin that is being typed, or whose arguments are.

import type { Name } from "../api/types";

/** What the names start with in a language, or undefined where there are none. */
export function prefixOf(language: string): string | undefined {
  return { llvm: "llvm.", cuda: "__nvvm_", hlsl: "__nvvm_" }[language];
}

/** The word that a text ends with. Only IR has dots and dashes in names, and a sigil other than @ stays on them. */
export function lastWord(text: string, language: string): string {
  return text.split(language === "llvm" ? /[^-%!$\p{L}\w.]/u : /[^$\p{L}\w]/u).at(-1) ?? "";
}

export interface OpenCall {
  callee: string;
  /** Where its parenthesis is. */
  at: number;
  argument: number;
}

/** The calls that are still open at the end of a text, innermost first. */
export function openCalls(text: string, language: string): OpenCall[] {
  const isIr = language === "llvm";
  const tokens = isIr
    ? /;.*|"[^"\n]*"|[()[\]{}<>,]/g
    : /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"|'[^'\n]*'|[()[\]{},;]/g;
  let open: OpenCall[] = [];
  for (const { 0: token, index } of text.matchAll(tokens)) {
    const innermost = open[0];
    if ("([{<".includes(token)) {
      const callee = token === "(" ? lastWord(text.slice(0, index).trimEnd().slice(-200), language) : "";
      open.unshift({ callee, at: index, argument: 0 });
    } else if (")]}>".includes(token)) {
      open.shift();
    } else if (token === "," && innermost) {
      innermost.argument++;
    } else if (token === ";" && !isIr) {
      open = [];
    }
  }
  return open.filter(({ callee }) => callee);
}

const TYPE_SUFFIX = /\.(?:v\d+)?(?:[ifp]\d+|bf16)$/;

/** Looks a name up, without the type suffixes of an overloaded intrinsic if need be. */
export function lookUp(names: Map<string, Name>, callee: string): Name | undefined {
  return names.get(callee) ?? (TYPE_SUFFIX.test(callee) ? lookUp(names, callee.replace(TYPE_SUFFIX, "")) : undefined);
}

/** Takes "float (float, int)" apart. */
export function splitType(type: string): { result: string; params: string[] } {
  const closers: Record<string, number> = { ")": 1, ">": 1, "}": 1, "]": 1, "(": -1, "<": -1, "{": -1, "[": -1 };
  const params: string[] = [];
  let depth = 0;
  let end = type.length - 1;
  // Types have brackets of their own, so the list is found from its end.
  for (let at = end; at >= 0; at--) {
    depth += closers[type.charAt(at)] ?? 0;
    if (depth === 0 || (depth === 1 && type[at] === ",")) {
      params.unshift(type.slice(at + 1, end).trim());
      end = at;
    }
    if (depth === 0) {
      break;
    }
  }
  return { result: type.slice(0, end).trim(), params: params.filter((param) => param && param !== "void") };
}
