import { useMemo } from "preact/hooks";
import type { Span } from "../../api/views";
import type { Chunk } from "../../model/memory";
import { type Sighting, useLooks } from "../machine/useLooks";

/** The bytes of some spans of one space. Until they come, it gives the last that did, and says that they are stale. */
export function useMemory(spans: Span[]): { chunks: Chunk[]; stale: boolean } {
  const { sighting, stale } = useLooks(spans.map((span) => ({ type: "memory", span })));
  const space = spans[0]?.space;
  return { chunks: useMemo(() => (sighting ? chunksOf(sighting, space) : []), [sighting, space]), stale };
}

function chunksOf({ looks, answers }: Sighting, space: string | undefined): Chunk[] {
  return looks.flatMap((look, index) => {
    const answer = answers[index];
    return look.type === "memory" && look.span.space === space && answer?.type === "memory"
      ? { address: look.span.address, bytes: Uint8Array.from(atob(answer.base64 ?? ""), (byte) => byte.charCodeAt(0)) }
      : [];
  });
}
