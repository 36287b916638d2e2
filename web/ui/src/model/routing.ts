import type { BitSource } from "../api/views";

/** Neighbouring bits of a result that came the same way. */
export interface Run {
  low: number;
  high: number;
  source: number;
  /** The source bit of `low`. Each bit above it is `stride` further: 1 for a move, -1 for a reversal, 0 for copies. */
  from: number;
  stride: number;
}

export function runsOf(bits: BitSource[]): Run[] {
  const runs: Run[] = [];
  for (const [index, { source, bit }] of bits.entries()) {
    const run = runs.at(-1);
    const stride = source < 0 ? 0 : bit - (bits[index - 1]?.bit ?? 0);
    if (run?.source === source && (run.low === run.high ? Math.abs(stride) <= 1 : stride === run.stride)) {
      Object.assign(run, { high: index, stride });
    } else {
      runs.push({ low: index, high: index, source, from: bit, stride: 1 });
    }
  }
  return runs;
}
