import type { Target } from "./types";

/** One form of a PTX instruction, in plain words. */
export interface Instruction {
  name: string;
  summary: string;
  caveat?: string;
  fidelity: string;
  needs: Target;
  terms: { suffix: string; meaning: string }[];
}
