export const formatCount: (count: number) => string = new Intl.NumberFormat("en").format;

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Whether at least half of the original's lines are still in the edited text. */
export function resembles(edited: string, original: string): boolean {
  const kept = new Set(edited.split("\n"));
  const lines = original.split("\n").filter((line) => line.trim().length > 1);
  return lines.filter((line) => kept.has(line)).length * 2 >= lines.length;
}
