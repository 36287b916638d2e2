import { STRING, scanner, words } from "./scanner";

const TYPES = words("\\.(?:[busf]\\d+|bf16|tf32|u?e\\dm\\d)(?:x[24])? \\.pred \\.(?:tex|surf|sampler)ref");

/** What stands before a statement: nothing, the end of another, a brace, a label or a guard. */
const BEFORE_STATEMENT = /^$|^[;{}]$|:$|^@|^\.(?:loc|pragma)\b/;

export const ptx = scanner({
  name: "ptx",
  lineComment: "//",
  blockComments: true,
  rules: [
    [STRING, "string"],
    [/^@!?[%\w$]+/, "labelName"],
    [/^[\w$%]+:(?!:)/, "labelName"],
    [/^\$[\w$]+/, "labelName"],
    [/^%[\w$]+(?:\.[xyzw]\b)?/, "variableName"],
    [/^\.loc\b[^/]*/, "meta"],
    [TYPES, "typeName"],
    [/^\.\w+(?:::\w+)*/, "modifier"],
    [/^-?(?:0[xXfFdD][\da-fA-F]+|0[bB][01]+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)U?/, "number"],
    [/^[a-z][a-z\d]*(?![\w$])/, "keyword"],
    [/^[A-Za-z_][\w$]*/, "variableName.function"],
  ],
  // An opcode is known by its place, so that new instructions need no list here.
  refine: (tag, previous) => (tag === "keyword" && !BEFORE_STATEMENT.test(previous) ? "variableName.function" : tag),
});
