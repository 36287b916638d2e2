import { batch, signal } from "@preact/signals";
import type { Snapshot } from "./draft";

const DEPTH = 20;

export type History = ReturnType<typeof createHistory>;

/** Undo and redo for whole documents. Typing has the editor's own history. */
export function createHistory(capture: () => Snapshot, restore: (snapshot: Snapshot) => void) {
  const earlier = signal<Snapshot[]>([]);
  const later = signal<Snapshot[]>([]);

  function open(snapshot: Snapshot) {
    batch(() => {
      // What was undone may hold edits, so it moves behind the present instead of being dropped.
      earlier.value = [...earlier.value, ...later.value, capture()].slice(-DEPTH);
      later.value = [];
      restore(snapshot);
    });
  }

  function travel(from: typeof earlier, to: typeof later) {
    const snapshot = from.value.at(-1);
    if (snapshot) {
      batch(() => {
        from.value = from.value.slice(0, -1);
        to.value = [...to.value, capture()];
        restore(snapshot);
      });
    }
  }

  return { earlier, later, open, undo: () => travel(earlier, later), redo: () => travel(later, earlier) };
}
