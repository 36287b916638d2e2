export type { Instruction } from "./schema";
