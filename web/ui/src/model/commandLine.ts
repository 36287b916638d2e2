// A program's arguments as one line, quoted as in a shell. Nothing is expanded.

const PIECE = /\s+|'([^']*)'?|"((?:\\[\s\S]?|[^"\\])*)"?|\\([\s\S])|[^\s'"\\]+|\\/g;

/** A quote that is still open, as it is while typing, runs to the end. */
export function splitArguments(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [piece, single, double, escaped] of line.matchAll(PIECE)) {
    if (piece.trim() !== "") {
      word = (word ?? "") + (single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? piece);
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

export function joinArguments(words: string[]): string {
  return words.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
