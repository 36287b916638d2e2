import type { Execution } from "../api/types";

/** Text that a program wrote to one stream, with nothing from the other in between. */
export interface Chunk {
  stream: "stdout" | "stderr";
  text: string;
}

export function appendChunks(chunks: Chunk[], added: Chunk[]): Chunk[] {
  const joined = [...chunks];
  for (const { stream, text } of added) {
    const last = joined.at(-1);
    if (last?.stream === stream) {
      joined[joined.length - 1] = { stream, text: last.text + text };
    } else if (text) {
      joined.push({ stream, text });
    }
  }
  return joined;
}

/** What was streamed has the order of the two streams, but only the answer is sure to have all of them. */
export function wholeOutput(streamed: Chunk[], execution: Execution): Chunk[] {
  const whole = (["stdout", "stderr"] as const).map((stream) => ({ stream, text: execution[stream] }));
  const textOf = (stream: string) => streamed.map((chunk) => (chunk.stream === stream ? chunk.text : "")).join("");
  return whole.every(({ stream, text }) => textOf(stream) === text) ? streamed : appendChunks([], whole);
}

/** Leaves out a terminal's colours. */
export function plainText(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they start with the escape character
  return text.replace(/\x1b\[[\d;]*[mK]/g, "");
}
