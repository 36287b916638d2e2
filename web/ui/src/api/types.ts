// The JSON of docs/api.md, as far as the page uses it.

import type { View } from "./view";

export interface Target {
  sm?: string;
  ptx?: string;
}

export interface Argument {
  /** The parameter's. */
  name?: string;
  type: string;
  value?: string;
  base64?: string;
  buffer?: { values?: string[]; base64?: string; count?: number; repeat?: string[] };
  surface?: Surface;
}

export interface Surface {
  geometry: string;
  width: number;
  height?: number;
  depth?: number;
  channels?: number;
  values?: string[];
  base64?: string;
}

export interface Launch {
  entry?: string;
  grid?: number[];
  block?: number[];
  sharedBytes?: number;
  args?: Argument[];
}

/** The part of a document that decides its PTX. */
export interface Program {
  language: string;
  source: string;
  target?: Target;
  opt?: string;
  /** The major version. */
  llvm?: string;
  keepCalls?: boolean;
  fastMath?: boolean;
  flags?: string[];
}

/** The second side of a comparison. What it omits is as in the document. */
export interface Variant {
  target?: Target;
  opt?: string;
  llvm?: string;
  entry?: string;
}

export interface PlaygroundDocument extends Program {
  compare?: Variant;
  launch?: Launch;
  moment?: Moment;
  breakpoints?: Breakpoints;
  view?: View;
}

/** A place in a run. It holds only for the PTX and the scheduler that it was made with. */
export interface Moment {
  step?: number;
  thread?: Thread;
  ptxHash?: string;
  scheduler?: number;
}

export interface Breakpoints {
  source?: number[];
  ptx?: number[];
}

export interface Language {
  id: string;
  name: string;
  available: boolean;
  opts: string[];
  defaultOpt: string;
}

export interface Targets {
  sms: { name: string; minPtx: string }[];
  defaultSm: string;
  ptxVersions: string[];
}

/** Its own targets are those of the default LLVM. */
export interface Toolchain extends Targets {
  version: string;
  llvm: string;
  scheduler: number;
  install?: string;
  confined: boolean;
  unconfined?: string;
  languages: Language[];
  llvms: (Targets & { id: string; version: string })[];
  ptxas?: string;
  sourceLimit: number;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  line: number;
  column: number;
  endColumn?: number;
  ptxLine?: number;
  message: string;
  details?: string;
  needs?: Target;
  fix?: { label: string; patch: Patch };
}

export type Patch = Partial<Pick<Program, "language" | "source" | "keepCalls" | "target" | "flags" | "llvm">>;

export interface RunLine {
  line: number;
  target: Target;
  flags: string[];
}

export interface Param {
  name: string;
  sourceType: string;
  kind: "scalar" | "buffer" | "bytes";
  type: string;
  size: number;
  default?: Argument;
  /** Names what the source does not say of `default`. */
  guessed?: string;
}

export interface PtxFunction {
  name: string;
  sourceName: string;
  kernel: boolean;
  line: number;
  ptxLine: number;
  grid: number[];
  block: number[];
  sharedBytes: number;
  /** The line of the launch in host code that the proposal follows. */
  launchLine?: number;
  /** Those of grid, block and sharedBytes that the source does not give. */
  guessed?: string[];
  params: Param[];
  result: Param | null;
}

export interface Compiled {
  status: "ok" | "compile-error" | "limit";
  ptx: string;
  ptxHash: string;
  ir: string;
  lines: number[];
  target: Target;
  diagnostics: Diagnostic[];
  functions: PtxFunction[];
  entry?: string;
  llvm?: string;
  runs?: RunLine[];
  commands?: string[];
}

export interface Value {
  type: string;
  hex: string;
  text: string;
}

export interface Memory {
  type: string;
  count: number;
  values: string[];
}

export interface Thread {
  block: number;
  index: number;
}

export interface Finding {
  kind: string;
  message: string;
  line: number;
  ptxLine: number;
  otherLine?: number;
  otherPtxLine?: number;
  thread: Thread;
  step: number;
  count: number;
}

export interface RunResult {
  status: "ok" | "compile-error" | "unsupported" | "fault" | "limit";
  message?: string;
  diagnostics: Diagnostic[];
  instructions: number;
  return: (Value & { sourceType: string }) | null;
  args: (Memory | null)[];
  stdout: string;
  findings: Finding[];
}

export interface Example {
  id: string;
  title: string;
  category: string;
  description: string;
  instructions: string[];
  keywords?: string[];
  document: PlaygroundDocument;
}
