import type { StreamParser, StringStream } from "@codemirror/language";

/** A pattern anchored with ^, and the highlight tag of what it matches. The first rule that matches wins. */
export type Rule = [pattern: RegExp, tag: string | null];

/** A comment or string that may have several lines, and the text that ends it. */
interface Span {
  tag: "comment" | "string";
  end: string;
}

export interface ScanState {
  /** The comment or string that began on an earlier line, or is being read. */
  open: Span | null;
  /** The last token that was not a comment, on any line. */
  previous: string;
}

export interface Grammar {
  name: string;
  lineComment: string;
  blockComments: boolean;
  /** C++ has R"x(...)x", and goes on with a line comment after a backslash. */
  isCpp?: boolean;
  rules: Rule[];
  /** Refines a token's tag from what came before it. */
  refine?(tag: string | null, previous: string): string | null;
}

export const STRING = /^"(?:[^"\\]|\\.)*"?/;

export function words(list: string): RegExp {
  return new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})(?![\\w$])`);
}

export function scanner(grammar: Grammar): StreamParser<ScanState> {
  const block = grammar.blockComments ? { open: "/*", close: "*/" } : undefined;
  return {
    name: grammar.name,
    languageData: { commentTokens: { line: grammar.lineComment, block } },
    startState: () => ({ open: null, previous: "" }),
    blankLine(state) {
      state.open = state.open?.end === "\n" ? null : state.open;
    },
    token(stream, state) {
      if (stream.eatSpace()) {
        return null;
      }
      state.open ??= openSpan(grammar, stream);
      if (state.open) {
        const { tag } = state.open;
        state.open = scanSpan(grammar, stream, state.open);
        return tag;
      }
      const tag = scanToken(grammar, stream);
      const previous = state.previous;
      state.previous = stream.current();
      return grammar.refine ? grammar.refine(tag, previous) : tag;
    },
  };
}

function openSpan(grammar: Grammar, stream: StringStream): Span | null {
  if (grammar.blockComments && stream.match("/*")) {
    return { tag: "comment", end: "*/" };
  }
  if (stream.match(grammar.lineComment)) {
    return { tag: "comment", end: "\n" };
  }
  const rawString = grammar.isCpp && stream.match(/^R"([^\s()\\]*)\(/);
  return Array.isArray(rawString) ? { tag: "string", end: `)${rawString[1]}"` } : null;
}

/** Reads to the end of a span or of the line, and returns the span if it goes on. */
function scanSpan(grammar: Grammar, stream: StringStream, span: Span): Span | null {
  if (stream.skipTo(span.end)) {
    stream.match(span.end);
    return null;
  }
  stream.skipToEnd();
  const isContinued = grammar.isCpp && stream.string.endsWith("\\");
  return span.end !== "\n" || isContinued ? span : null;
}

function scanToken(grammar: Grammar, stream: StringStream): string | null {
  for (const [pattern, tag] of grammar.rules) {
    if (stream.match(pattern)) {
      return tag;
    }
  }
  stream.next();
  return null;
}
