import { useEffect, useRef, useState } from "preact/hooks";
import type { MachineState } from "../../api/debug";
import type { Span } from "../../api/views";
import type { Chunk } from "../../model/memory";
import { useStore } from "../context";

interface Reading {
  state: MachineState | null;
  key: string;
  space?: string;
  chunks: Chunk[];
}

/** The bytes of some spans of one space. Until they come, it gives the last that did, and says that they are stale. */
export function useMemory(spans: Span[]): { chunks: Chunk[]; stale: boolean } {
  const { debug } = useStore();
  const state = debug.state.value;
  // A request would cut short a run or a seek.
  const idle = !debug.busy.value;
  const key = JSON.stringify(spans);
  const space = spans[0]?.space;
  const [reading, setReading] = useState<Reading>({ state: null, key: "", chunks: [] });
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let wanted = true;
    async function read() {
      const replies = await Promise.all(spans.map((span) => debug.readMemory(span)));
      const chunks = spans.map(({ address }, index) => ({ address, bytes: replies[index] ?? new Uint8Array() }));
      if (debug.state.peek() === state) {
        setReading({ state, key, space, chunks });
      }
    }
    // One read at a time, so that a fast scroll skips the windows that it has already left.
    queue.current = queue.current.then(() => (wanted && state && idle ? read() : undefined));
    return () => {
      wanted = false;
    };
  }, [state, key, idle]);

  return {
    chunks: reading.space === space ? reading.chunks : [],
    stale: reading.state !== state || reading.key !== key,
  };
}
