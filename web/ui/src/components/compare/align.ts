import { Change, diff } from "@codemirror/merge";

/** Two texts, and where they differ. Lines that count as equal are padded to one length, as the merge view needs. */
export interface Alignment {
  a: string;
  b: string;
  changes: Change[];
}

type Pair = [number, number];

const NUMBERED = /(?:%(?:r|rd|rs|rq|rh|f|fd|h|hh|p)|\$L__BB\d+_|\$L__tmp|__local_depot)\d+\b/g;
const HEADER = /^\s*(\.version|\.target|\.address_size|\.reg|$)/;
const WRITES_NOTHING = /^\s*(@\S+\s+)?(st|bra|brx|call|ret|red|sust|bar)\b/;
const DIFF_LIMITS = { scanLimit: 5000, timeout: 200 };

function code(line: string): string {
  return line.replace(/\/\/.*/, "").trim();
}

/** What is left of a line without its comment, its registers' numbers and its function's name. */
function shape(line: string, name: string): string {
  const text = code(line).replace(/[\w$]+/g, (word) =>
    word === name || word.startsWith(`${name}_param_`) ? `@${word.slice(name.length)}` : word,
  );
  if (HEADER.test(text)) {
    // Each kind pairs with its own, so that the line marked as missing is the one that is.
    return /^(\.reg\s+\S+|\.\w+|\/\/)?/.exec(line.trim())?.[0] ?? "";
  }
  return text.replace(NUMBERED, (numbered) => numbered.replace(/[\d_]+$/, ""));
}

/** Pairs the equal lines, by comparing texts that have one character for each line. */
function pairLines(a: string[], b: string[]): Pair[] {
  const letters = new Map<string, string>();
  // Surrogates would join into one character. Lines that share a letter are told apart below.
  const letter = (line: string) =>
    letters.get(line) ?? letters.set(line, String.fromCharCode(letters.size % 0xd800)).get(line);
  const pairs: Pair[] = [];
  const changes = diff(a.map(letter).join(""), b.map(letter).join(""), DIFF_LIMITS);
  let [i, j] = [0, 0];
  for (const { fromA, toA, toB } of [...changes, new Change(a.length, a.length, b.length, b.length)]) {
    while (i < fromA) {
      pairs.push([i++, j++]);
    }
    [i, j] = [toA, toB];
  }
  return pairs.filter(([x, y]) => a[x] === b[y]);
}

/** Drops the pairs whose operands are other values, and not only other names: a - b is not b - a. */
function keepConsistent(pairs: Pair[], a: string[], b: string[]): Pair[] {
  const forward = new Map<string, string>();
  const backward = new Map<string, string>();
  return pairs.filter(([i, j]) => {
    const [left, right] = [code(a[i] ?? ""), code(b[j] ?? "")];
    if (left === "}") {
      forward.clear();
      backward.clear();
    }
    if (HEADER.test(left)) {
      return true;
    }
    const others = right.match(NUMBERED) ?? [];
    const operands = [...left.matchAll(NUMBERED)].map((match, at) => ({
      name: match[0],
      other: others[at] ?? "",
      written: !WRITES_NOTHING.test(left) && isFirstOperand(left, match.index),
    }));
    const agrees = operands.every(
      ({ name, other, written }) =>
        written || ((forward.get(name) ?? other) === other && (backward.get(other) ?? name) === name),
    );
    for (const { name, other } of operands.filter(({ written, name }) => written || (agrees && !forward.has(name)))) {
      forward.set(name, other);
      backward.set(other, name);
    }
    return agrees;
  });
}

function isFirstOperand(line: string, index: number): boolean {
  return /^(@\S+\s+)?[\w.:]+\s+(\{[^}]*|[^,[]*)$/.test(line.slice(0, index));
}

/** Compares two listings line by line. With `names`, those of their functions, only what changes the code counts. */
export function align(first: string, second: string, names?: [string, string]): Alignment {
  const [a, b] = [first.split("\n"), second.split("\n")];
  const shapes = (lines: string[], name: string) => lines.map((line) => shape(line, name));
  const pairs = names ? keepConsistent(pairLines(shapes(a, names[0]), shapes(b, names[1])), a, b) : pairLines(a, b);
  const result: Alignment = { a: "", b: "", changes: [] };
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...pairs, [a.length, b.length] as Pair]) {
    addBlock(result, a.slice(i, nextI), b.slice(j, nextJ));
    const [left, right] = [a[nextI], b[nextJ]];
    if (left !== undefined && right !== undefined) {
      result.a += `${left.padEnd(right.length)}\n`;
      result.b += `${right.padEnd(left.length)}\n`;
    }
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return result;
}

function addBlock(result: Alignment, left: string[], right: string[]) {
  const [fromA, fromB] = [result.a.length, result.b.length];
  result.a += left.map((line) => `${line}\n`).join("");
  result.b += right.map((line) => `${line}\n`).join("");
  if (left.length + right.length > 0) {
    result.changes.push(new Change(fromA, result.a.length, fromB, result.b.length));
  }
}

/** The lines of the function that starts at a line, up to its closing brace. */
export function functionText(ptx: string, line: number): string {
  const lines = ptx.split("\n").slice(line - 1);
  let depth = 0;
  const last = lines.findIndex((text) => {
    depth += code(text).split("{").length - code(text).split("}").length;
    return depth === 0 && code(text).includes("}");
  });
  return lines.slice(0, last < 0 ? undefined : last + 1).join("\n");
}
