// The JSON of POST /api/v1/equivalence.

import type { Launch } from "./types";

export interface ComparedRun {
  label: string;
  outcome: string;
  launch: Launch;
}

export interface CounterExample {
  inputs: string[];
  place: string;
  runs: ComparedRun[];
}

export interface Equivalence {
  verdict: "same" | "differs" | "undecided";
  summary: string;
  notes: string[];
  example: CounterExample | null;
}
