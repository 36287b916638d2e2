import { STRING, scanner, words } from "./scanner";

const KEYWORDS = words(`
  break case cbuffer class const continue default discard do else enum export for if inline namespace operator return sizeof
  static struct switch template this typedef typename using while`);

const QUALIFIERS = words("in out inout uniform groupshared precise");

const TYPES = words(`
  void vector matrix dword unsigned
  (?:bool|u?int|half|float|double|(?:u?int|float)(?:16|32|64)_t)(?:[1-4](?:x[1-4])?)?`);

export const hlsl = scanner({
  name: "hlsl",
  lineComment: "//",
  blockComments: true,
  isCpp: true,
  rules: [
    [/^#\s*\w+/, "meta"],
    [STRING, "string"],
    [/^\.?\d(?:[eE][-+]|[\w.])*/, "number"],
    [words("true false"), "number"],
    [KEYWORDS, "keyword"],
    [QUALIFIERS, "modifier"],
    [TYPES, "typeName"],
    [/^[A-Za-z_]\w*(?=\s*\()/, "variableName.function"],
    [/^[A-Za-z_]\w*/, null],
  ],
});
