import { batch, signal } from "@preact/signals";
import type { Snapshot } from "./snapshot";

const DEPTH = 20;

export type History = ReturnType<typeof createHistory>;

/** Undo and redo for whole documents. Typing has the editor's own history. */
export function createHistory(capture: () => Snapshot, restore: (snapshot: Snapshot) => void) {
  const earlier = signal<Snapshot[]>([]);
  const later = signal<Snapshot[]>([]);

  function open(snapshot: Snapshot) {
    batch(() => {
      // What was undone may hold edits, so it moves behind the present instead of being dropped.
      earlier.value = shorten([...earlier.value, ...later.value, capture()]);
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

  function forget(isUnwanted: (snapshot: Snapshot) => boolean) {
    for (const side of [earlier, later]) {
      side.value = side.value.filter((snapshot) => !isUnwanted(snapshot));
    }
  }

  return { earlier, later, open, forget, undo: () => travel(earlier, later), redo: () => travel(later, earlier) };
}

/** The oldest go first, and drafts only after all else. The last one stays, as it is where Undo leads. */
function shorten(snapshots: Snapshot[]): Snapshot[] {
  const older = snapshots.slice(0, -1);
  const byWorth = [...older.filter(({ version }) => !version), ...older.filter(({ version }) => version)];
  const dropped = byWorth.slice(0, Math.max(0, snapshots.length - DEPTH));
  return snapshots.filter((snapshot) => !dropped.includes(snapshot));
}
