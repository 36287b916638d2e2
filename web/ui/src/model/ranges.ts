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

/** Such as "bits 7–0". */
export function nameBits(from: number, to: number): string {
  return from === to ? `bit ${from}` : `bits ${from}–${to}`;
}
