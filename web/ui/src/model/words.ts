// English and the field's vocabulary, as far as the gallery's search needs them.

/** "and", "or" and "not" are instructions, so they count. */
const FILLERS = new Set(
  "a an the of in on to for with from by is are do does how what why vs versus example examples".split(" "),
);

/** A stem keeps three letters, or four before an ending that many short words have by chance. */
const ENDING = /^(?:([a-z]{3,}?)(?:ications?|[ai]?tions?|ions?|ing|ies|ed|s)|([a-z]{4,}?)(?:es|ers?|ences?|ent|e|y))$/;

/** Each line's words stand for one another. */
const SYNONYMS = [
  "f16 fp16 float16 __half",
  "bf16 bfloat bfloat16 __nv_bfloat16",
  "f32 fp32 float32",
  "fp8 float8 e4m3 e5m2",
  "subnormal denormal denorm denormalized denormalised",
  "convert conversion cvt cast",
  "shuffle shfl",
  "barrier syncthreads __syncthreads bar.sync synchronize synchronise synchronization synchronisation",
  "matrix matrices",
  "multiply multiplication product",
  "divide division quotient",
  "integer int",
  "rotate rotl rotr rol ror",
  "infinity inf infinite",
  "uninitialized uninitialised uninit unwritten unset",
  "bug debug error mistake",
  "llvm ir",
  "cuda c++",
].map((line) => line.split(" "));

/** The words of a query that say something, in lower case. A name such as `@llvm.sin.f32` stays whole. */
export function wordsOf(query: string): string[] {
  return query
    .toLowerCase()
    .split(/[\s,;?!"'`()/-]+/)
    .map((word) => word.replace(/^@/, ""))
    .filter((word) => word && !FILLERS.has(word));
}

/** What "reduce", "reduced" and "reduction" all start with. */
function stemOf(word: string): string {
  const [, short, long] = ENDING.exec(word) ?? [];
  // "scanning" doubles its last letter, and "adding" does not.
  return (short ?? long)?.replace(/^(.{2,})([b-df-hj-np-tv-z])\2$/, "$1$2") ?? word;
}

/** The beginnings of the words that mean the same as this one. */
export function formsOf(word: string): string[] {
  const stem = stemOf(word);
  const synonyms = SYNONYMS.find((group) => group.some((other) => stemOf(other) === stem)) ?? [];
  return [stem, ...synonyms.map(stemOf)];
}
