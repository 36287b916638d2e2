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

function chunksOf({ looks, sights }: Sighting, space: string | undefined): Chunk[] {
  return looks.flatMap((look, index) => {
    const sight = sights[index];
    return look.type === "memory" && look.span.space === space && sight?.type === "memory"
      ? { address: look.span.address, bytes: Uint8Array.from(atob(sight.base64 ?? ""), (byte) => byte.charCodeAt(0)) }
      : [];
  });
}
