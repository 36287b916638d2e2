export type { CounterExample, Equivalence } from "./schema";
