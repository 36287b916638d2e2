// The JSON of GET /api/v1/names and POST /api/v1/ptxas.

import type { Diagnostic } from "./types";

export interface Name {
  name: string;
  type?: string;
  proposal?: boolean;
}

export interface Usage {
  name: string;
  sourceName: string;
  kernel: boolean;
  registers: number;
  stack: number;
  spillStores: number;
  spillLoads: number;
  shared: number;
}

export interface Assembly {
  status: "ok" | "compile-error" | "limit";
  sm: string;
  diagnostics: Diagnostic[];
  functions: Usage[];
}
