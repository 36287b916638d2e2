import type { MachineState } from "../api/debug";
import type { Diagnostic, Finding, Moment, RunResult, Thread } from "../api/types";
import type { Position } from "./documentFiles";

/** A step of a run, and the thread to select there. */
export interface Place {
  step: number;
  thread?: Thread;
}

/** A step that no run reaches, so that going there goes to the end. */
export const END = Number.MAX_SAFE_INTEGER;

export type Change = "ptx" | "scheduler";

/** What keeps a stored moment from naming the same place. What it leaves out is not held against it. */
export function changeSince(moment: Moment, ptxHash: string, scheduler: number): Change | undefined {
  if (moment.ptxHash && moment.ptxHash !== ptxHash) {
    return "ptx";
  }
  if (moment.scheduler && moment.scheduler !== scheduler) {
    return "scheduler";
  }
  return undefined;
}

/** Where and why a run ended badly, if it did. */
export function faultOf(state: MachineState | null): Diagnostic | undefined {
  return state?.result && state.result.status !== "ok" ? errorOf(state.result) : undefined;
}

/** A place in the source, with the same one in the PTX. */
export type CodePlace = Position & { ptxLine?: number };

/** What runs next, or what has stopped the run. */
export function executionPlace(state: MachineState): CodePlace {
  return faultOf(state) ?? state;
}

/** The instruction that a search for a value's writer has just found. */
export function writerPlace({ stopped, lastFile, lastLine, lastPtxLine }: MachineState): CodePlace | undefined {
  return stopped === "writer" ? { file: lastFile, line: lastLine, ptxLine: lastPtxLine } : undefined;
}

export function errorOf({ diagnostics }: RunResult): Diagnostic | undefined {
  return diagnostics.findLast(({ severity }) => severity === "error");
}

/** Whether the finding is about the instruction that runs next. */
export function isNext(finding: Finding, state: MachineState): boolean {
  return finding.step === state.step + 1;
}
