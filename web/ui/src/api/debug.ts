// The messages of the debug WebSocket.

import type { Breakpoints, Finding, PlaygroundDocument, RunResult, Thread, Value } from "./types";
import type { Explanation, Region, Span } from "./views";

export interface Register extends Value {
  name: string;
  declared: string;
  written: boolean;
  justRead: boolean;
  justWritten: boolean;
}

export interface Frame {
  function: string;
  sourceName: string;
  ptxLine: number;
  line: number;
}

/** The lanes of a warp that are at one instruction. A mask has bit n set for lane n. */
export interface Group {
  lanes: number;
  ptxLine: number;
  status: "active" | "inactive" | "waiting";
  reason?: string;
}

export interface Warp {
  present: number;
  groups: Group[];
}

/** One register across the warp. A lane that has not written it has an empty entry. */
export interface LaneRow {
  name: string;
  hex: string[];
  justWritten: number;
}

export interface Count {
  ptxLine: number;
  warps: number;
  threads: number;
}

export interface MachineState {
  step: number;
  stopped: "start" | "step" | "breakpoint" | "finding" | "writer" | "unwritten" | "paused" | "end";
  thread: Thread;
  /** The furthest step reached, which is the last if the run is complete. */
  explored: number;
  complete: boolean;
  /** The replay to the thread was cut short, so what describes it may be missing. */
  incomplete?: boolean;
  /** Why the request did not finish. */
  notice?: string;
  ptxHash: string;
  grid: number[];
  block: number[];
  ptxLine: number;
  line: number;
  lastPtxLine: number;
  lastLine: number;
  /** Innermost first. */
  stack: Frame[];
  registers: Register[];
  specials: (Value & { name: string })[];
  warp: Warp;
  regions: Region[];
  explanation: Explanation | null;
  findings: Finding[];
  stdout: string;
  result: RunResult | null;
  counts: Count[];
  /** Why the checks may have missed races in a run that has ended. */
  unchecked?: string;
}

export type Motion = "step" | "back" | "over" | "out" | "line" | "continue" | "reverse";

/** Something that an instruction can write. */
export type Location = { register: string } | { span: Span };

/** A question about the present state, which does not move it. */
export type Look = { type: "lanes"; from: number; count: number } | { type: "memory"; span: Span };

export type LookAnswer = { type: "lanes"; rows?: LaneRow[] } | { type: "memory"; base64?: string };

/** A request that is answered with a state. */
export type Command =
  | { type: "start"; document: PlaygroundDocument; checks: boolean; step: number; thread?: Thread }
  | { type: "move"; motion: Motion; breakpoints: Breakpoints }
  | { type: "seek"; step: number; thread?: Thread }
  | { type: "select"; thread: Thread }
  | ({ type: "writer" } & Location)
  | { type: "pause" };

export type DebugRequest = (Command & { looks?: Look[] }) | Look;

export type DebugReply =
  | { type: "state"; state: MachineState; looks?: DebugReply[] }
  | LookAnswer
  | { type: "error"; error: string }
  | { type: "cancelled" };
