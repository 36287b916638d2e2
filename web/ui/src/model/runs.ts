import type { Program, RunLine } from "../api/types";
import { describeTarget } from "./target";

export function describeRun({ target, flags }: RunLine): string {
  return [describeTarget(target), ...flags].filter(Boolean).join(" ") || "no flags";
}

/** A test often repeats a command line, to check its output in another way. */
export function distinctRuns(runs: RunLine[]): RunLine[] {
  const labels = runs.map(describeRun);
  return runs.filter((run, index) => labels.indexOf(describeRun(run)) === index);
}

export function isInForce({ target, flags }: RunLine, program: Program): boolean {
  return (
    (!target.sm || target.sm === program.target?.sm) &&
    (target.ptx || undefined) === program.target?.ptx &&
    flags.join(" ") === (program.flags ?? []).join(" ")
  );
}
