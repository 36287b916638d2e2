/** The number of link colours that the style sheet defines. */
const COLOURS = 6;

/** A source line and the PTX lines that came from it. Lines count from 1. */
export interface LineLink {
  sourceLine: number;
  ptxLines: number[];
  colour: number;
}

/** Groups the compiler's line map by source line. Neighbours get different colours. */
export function linkLines(lines: number[]): LineLink[] {
  const groups = new Map<number, number[]>();
  for (const [index, sourceLine] of lines.entries()) {
    if (sourceLine > 0) {
      const ptxLines = groups.get(sourceLine) ?? [];
      ptxLines.push(index + 1);
      groups.set(sourceLine, ptxLines);
    }
  }
  return [...groups]
    .sort(([a], [b]) => a - b)
    .map(([sourceLine, ptxLines], index) => ({ sourceLine, ptxLines, colour: index % COLOURS }));
}
