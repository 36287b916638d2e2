// What the debugger shows of a moment, as in internal/base/view. A mask of lanes has bit n set for lane n.

/** Some bits, read in a type. */
export interface Value {
  type: string;
  hex: string;
  text: string;
}

/** A constant has no name. */
export interface Named extends Value {
  name: string;
}

export type Space = "global" | "shared" | "local" | "const" | "param";

export interface Span {
  space: Space;
  address: number;
  size: number;
}

export interface Region extends Span {
  name: string;
  type: string;
  /** The index of the argument that it came from, or -1. */
  argument: number;
  surface?: SurfaceExtent;
}

export interface SurfaceExtent {
  geometry: string;
  width: number;
  height: number;
  depth: number;
  channels: number;
}

/** The selected thread's last instruction, worked through on its real operands. */
export interface Explanation {
  name: string;
  ptxLine: number;
  /** The guard was false in this lane. */
  skipped: boolean;
  lanes: number;
  sources: Named[];
  /** Empty while the thread waits for others to finish the instruction. */
  results: Named[];
  /** One for each element of the result, low first. */
  roundings?: Rounding[];
  routing?: Routing;
  /** Bit 4a+2b+c is the result for those inputs. */
  truthTable?: number;
  shuffle?: Arrow[];
  matrices?: Matrix[];
  accesses?: Access[];
  sectors?: Sector[];
  banks?: Banks;
  texels?: Texel[];
}

export interface Rounding {
  formula: string;
  /** A decimal that ends in … where it was cut, or inf, -inf or nan. */
  exact: string;
  below?: Value;
  above?: Value;
  /** The modifier that decided the result, which is then the only neighbour. */
  clamp?: string;
  /** From 0 at `below` to 1 at `above`. It is 0, 0.5 or 1 only if it is exactly so. */
  position: number;
  mode: string;
  result: Value;
  modes: (Value & { mode: string })[];
  ulps: string;
  notes: string[];
}

/** An instruction that only moves bits of its first `data` sources. */
export interface Routing {
  data: number;
  /** One for each bit of the result, lowest first. */
  bits: BitSource[];
}

/** `source` is -1 for a bit that is zero whatever the data. */
export interface BitSource {
  source: number;
  bit: number;
}

export interface Arrow {
  lane: number;
  from: number;
  /** The lane asked for was out of bounds. */
  kept: boolean;
  /** `from` took no part. */
  absent: boolean;
  sent: string;
  received: string;
}

export interface Matrix {
  name: string;
  type: string;
  rows: number;
  columns: number;
  /** Row by row. */
  cells: MatrixCell[];
}

export interface MatrixCell {
  lane: number;
  register: string;
  shift: number;
  bits: number;
  text: string;
}

export interface Access extends Span {
  lane: number;
  reads: boolean;
  writes: boolean;
}

export interface Sector {
  address: number;
  /** A bit for each byte that was used. */
  bytes: number;
  lanes: number;
}

export interface Banks {
  ways: number;
  phases: Phase[];
}

export interface Phase {
  ways: number;
  words: Word[];
}

export interface Word {
  bank: number;
  address: number;
  lanes: number;
}

/** x in bytes, y, and z or the layer. */
export type Place = [number, number, number];

export interface Texel {
  lane: number;
  /** That of the surface's region. */
  address: number;
  size: number;
  asked: Place;
  /** The nearest place inside, which was used only if the outcome is inside or clamped. */
  landed: Place;
  outcome: "inside" | "clamped" | "zeroed" | "trapped" | "misaligned";
}
