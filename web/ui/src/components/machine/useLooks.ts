import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Look, LookAnswer, MachineState } from "../../api/debug";
import { useStore } from "../context";

/** Some looks at one state, and what they showed. A look that failed showed nothing. */
export interface Sighting {
  state: MachineState;
  key: string;
  looks: Look[];
  answers: (LookAnswer | undefined)[];
}

/** Answers about the present state. Until they come, it gives the last that did, and says that they are stale. */
export function useLooks(looks: Look[]): { sighting: Sighting | undefined; stale: boolean } {
  const { debug } = useStore();
  const state = debug.state.value;
  const key = JSON.stringify(looks);
  const latest = useRef<Sighting | undefined>(undefined);
  const [, redraw] = useState<Sighting>();
  /** The looks for which a run was last paused. Once is enough, even if they were refused. */
  const peeked = useRef("");
  const queue = useRef(Promise.resolve());

  const isCurrent = () => latest.current?.state === state && latest.current.key === key;
  const seen = looks.map(debug.seen);
  if (state && !isCurrent() && seen.every(Boolean)) {
    latest.current = { state, key, looks, answers: seen };
  }
  const stale = !isCurrent();
  // Looks that wait behind a long run would keep the server from reading a pause.
  const due = stale && !debug.busy.value;

  useLayoutEffect(() => debug.watch(looks), [key]);
  const isHeldUp = stale && debug.progress.value !== null;
  useLayoutEffect(() => {
    if (isHeldUp && peeked.current !== key) {
      peeked.current = key;
      debug.peek();
    }
  }, [isHeldUp, key]);
  useLayoutEffect(() => {
    let wanted = due;
    async function ask() {
      if (wanted && state) {
        const answers = await Promise.all(looks.map(debug.look));
        if (debug.state.peek() === state) {
          latest.current = { state, key, looks, answers };
          redraw(latest.current);
        }
      }
    }
    // One round at a time, so that a fast scroll skips the windows that it has already left.
    queue.current = queue.current.then(ask);
    return () => {
      wanted = false;
    };
  }, [state, key, due]);

  return { sighting: latest.current, stale };
}
