import type { StreamParser, StringStream } from "@codemirror/language";

/** A pattern anchored with ^, and the highlight tag of what it matches. The first rule that matches wins. */
export type Rule = [pattern: RegExp, tag: string | null];

export interface ScanState {
  inBlockComment: boolean;
  /** The last token that was not a comment, on any line. */
  previous: string;
}

export interface Grammar {
  name: string;
  lineComment: string;
  blockComments: boolean;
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
    startState: () => ({ inBlockComment: false, previous: "" }),
    token(stream, state) {
      if (stream.eatSpace()) {
        return null;
      }
      if (scanComment(grammar, stream, state)) {
        return "comment";
      }
      const tag = scanToken(grammar, stream);
      const previous = state.previous;
      state.previous = stream.current();
      return grammar.refine ? grammar.refine(tag, previous) : tag;
    },
  };
}

function scanComment(grammar: Grammar, stream: StringStream, state: ScanState): boolean {
  if (state.inBlockComment || (grammar.blockComments && stream.match("/*"))) {
    state.inBlockComment = !stream.match(/^.*?\*\//);
    if (state.inBlockComment) {
      stream.skipToEnd();
    }
    return true;
  }
  if (stream.match(grammar.lineComment)) {
    stream.skipToEnd();
    return true;
  }
  return false;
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
