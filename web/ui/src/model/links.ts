/** The number of link colours that the style sheet defines. */
const COLOURS = 6;

/** A source line and the PTX lines that came from it. Lines count from 1. */
export interface LineLink {
  /** Empty for the main source. */
  file: string;
  sourceLine: number;
  ptxLines: number[];
  colour: number;
}

/** Groups the compiler's line map by source line. Neighbours get different colours. */
export function linkLines(lines: number[], files: string[] = []): LineLink[] {
  const groups = new Map<string, Omit<LineLink, "colour">>();
  for (const [index, sourceLine] of lines.entries()) {
    if (sourceLine > 0) {
      const file = files[index] ?? "";
      const key = `${sourceLine} ${file}`;
      const group = groups.get(key) ?? { file, sourceLine, ptxLines: [] };
      group.ptxLines.push(index + 1);
      groups.set(key, group);
    }
  }
  return [...groups.values()]
    .sort((a, b) => a.file.localeCompare(b.file) || a.sourceLine - b.sourceLine)
    .map((group, index) => ({ ...group, colour: index % COLOURS }));
}
