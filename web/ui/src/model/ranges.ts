export function range(count: number, first = 0): number[] {
  return Array.from({ length: Math.max(count, 0) }, (_, index) => first + index);
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}

/** The places of the ones in a 32-bit mask. */
export function setBits(mask: number): number[] {
  return range(32).filter((bit) => (mask >>> bit) & 1);
}

/** Such as "lanes 0–3, 8". */
export function nameLanes(mask: number): string {
  const lanes = setBits(mask);
  const ends = lanes.filter((lane) => !lanes.includes(lane + 1));
  const runs = lanes
    .filter((lane) => !lanes.includes(lane - 1))
    .map((start, index) => (start === ends[index] ? start : `${start}–${ends[index]}`));
  return `${lanes.length === 1 ? "lane" : "lanes"} ${runs.join(", ")}`;
}

/** Such as "bits 7–0". */
export function nameBits(from: number, to: number): string {
  return from === to ? `bit ${from}` : `bits ${from}–${to}`;
}
