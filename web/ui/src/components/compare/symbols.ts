// Tells what each name inside a PTX function stands for, by the language's rules of scope.

import { declaredBy, namesIn, readStatements, type Statement, type Token } from "./statements";

/** A register, variable, parameter or label of a function. Each is one object, whatever it is called. */
export interface Local {
  /** What another must share with it to take its place. */
  kind: string;
}

/** A line without what renumbering changes, and the locals that it mentions, in order. */
export interface Line {
  shape: string;
  locals: Local[];
}

interface Declaration {
  kind: string;
  /** The offset from which it is in force. */
  from: number;
  /** The 4 of `%r<4>`. */
  count?: number;
  locals: Map<string, Local>;
}

interface Scope {
  outer?: Scope;
  declarations: Map<string, Declaration>;
}

/** Gives each statement its scope. The module has none here: its names are shared with others, and so always count. */
function scopesOf(statements: Statement[]): (Scope | undefined)[] {
  let scope: Scope | undefined;
  return statements.map((statement, at) => {
    const { kind } = statement;
    if (kind === "header" || (kind === "open" && statements[at - 1]?.kind !== "header")) {
      scope = { outer: scope, declarations: new Map() };
    }
    const own = scope;
    if (own) {
      declare(statement, own);
    }
    if (kind === "close" || (kind === "header" && statements[at + 1]?.kind !== "open")) {
      scope = scope?.outer;
    }
    return own;
  });
}

function declare(statement: Statement, { declarations }: Scope) {
  const { kind, tokens } = statement;
  if (kind === "header") {
    for (const [at, { text }] of parametersOf(statement).entries()) {
      declarations.set(text, { kind: `parameter ${at}`, from: 0, locals: new Map() });
    }
    return;
  }
  const names = declaredBy(statement);
  const type = tokens.filter(({ at }) => at < (names[0]?.at ?? 0)).map(({ text }) => text);
  for (const name of names) {
    const count = countAfter(name, tokens);
    declarations.set(count ? `${name.text}<>` : name.text, {
      kind: type.join(" "),
      from: kind === "label" ? 0 : name.at,
      count: count && Number(count.text),
      locals: new Map(),
    });
  }
}

const parametersOf = (header: Statement) => namesIn(header).filter(({ depth }) => depth > 0);

function countAfter(name: Token, tokens: Token[]): Token | undefined {
  const at = tokens.indexOf(name);
  return tokens[at + 1]?.text === "<" ? tokens[at + 2] : undefined;
}

function resolve(name: Token, scope: Scope | undefined): Local | undefined {
  if (!scope) {
    return undefined;
  }
  const [, stem, number] = /^(.*?)(0|[1-9]\d*)$/.exec(name.text) ?? [];
  const range = scope.declarations.get(`${stem}<>`);
  const found = scope.declarations.get(name.text) ?? (Number(number) < (range?.count ?? 0) ? range : undefined);
  if (!found || name.at < found.from) {
    return resolve(name, scope.outer);
  }
  const local = found.locals.get(name.text) ?? { kind: found.kind };
  found.locals.set(name.text, local);
  return local;
}

/** Of the settings, the width of an address and a target's options give the same code another meaning. */
function shapeOfSetting(text: string): string {
  const [directive = "", ...words] = text.split(/[\s,]+/);
  const isKept = (word: string) =>
    directive === ".address_size" || (directive === ".target" && !/^(?:sm_|compute_|debug$)/.test(word));
  return [directive, ...words.filter(isKept)].join(" ");
}

function partOf(token: Token, statement: Statement, scope: Scope | undefined, ownName: string): Local | string {
  const namesFunction = statement.kind === "header" && token.depth === 0;
  const local = namesFunction ? undefined : resolve(token, scope);
  return local ?? (token.text === ownName ? "<self>" : token.text);
}

/** What stands for each token of a statement: a local, or else text that must be the same on the other side. */
function partsOf(statement: Statement, scope: Scope | undefined, ownName: string): (Local | string)[] {
  const { kind, tokens } = statement;
  if (kind === "setting") {
    return tokens.map(({ text }) => shapeOfSetting(text));
  }
  // A register has its type wherever it is used, so its declaration has nothing more to say.
  if (scope && kind === "declaration" && tokens[0]?.text === ".reg") {
    return tokens.map(({ text }) => (text.startsWith(".") ? text : ""));
  }
  const names = new Set(namesIn(statement));
  return tokens.map((token) => (names.has(token) ? partOf(token, statement, scope, ownName) : token.text));
}

const COMMENT = "//";

export const hasCode = ({ shape }: Line) => shape !== "" && shape !== COMMENT;

/** Reads a listing. `ownName` is the function that may be called something else on the other side. */
export function readLines(ptx: string, ownName: string): Line[] {
  const statements = readStatements(ptx);
  const scopes = scopesOf(statements);
  const parts = statements.flatMap((statement, at) => partsOf(statement, scopes[at], ownName));
  const offsets = statements.flatMap(({ tokens }) => tokens.map(({ at }) => at));
  let [next, end] = [0, 0];
  return ptx.split("\n").map((text) => {
    const first = next;
    end += text.length + 1;
    while ((offsets[next] ?? end) < end) {
      next++;
    }
    const own = parts.slice(first, next).filter((part) => part !== "");
    const shape = own.map((part) => (typeof part === "string" ? part : `<${part.kind}>`)).join(" ");
    // A comment pairs with a comment, and not with a blank, so that the line marked as missing is the one that is.
    return { shape: shape || (text.trim() && COMMENT), locals: own.filter((part) => typeof part !== "string") };
  });
}
