import { batch, computed, signal } from "@preact/signals";
import type { PlaygroundDocument } from "../api/types";
import { type Drafts, newestFirst } from "./drafts";
import type { History } from "./history";
import type { Draft, Snapshot } from "./snapshot";

/** What the list needs of the rest of the page. */
interface Page {
  history: History;
  restore(snapshot: Snapshot): void;
  leaveTour(): void;
  blank(): PlaygroundDocument;
}

/** What the user does with the list of drafts. */
export function createDraftList(drafts: Drafts, { history, restore, leaveTour, blank }: Page) {
  /** They keep their places in the list until the page closes, so that Undo has somewhere to be. */
  const deleted = signal<Draft[]>([]);
  const rows = computed(() => [...drafts.all.value, ...deleted.value].sort(newestFirst));
  const offered = computed(() => drafts.exist.value || deleted.value.length > 0);

  const isOpen = (draft: Draft) => draft.version.key === drafts.version.value?.key;

  function show(snapshot: Snapshot) {
    leaveTour();
    history.open(snapshot);
  }

  function open(draft: Draft) {
    drafts.owned.add(draft.version.key);
    if (!isOpen(draft)) {
      show(draft);
    }
  }

  function remove(draft: Draft) {
    batch(() => {
      const keys = drafts.remove(draft);
      const isRemoved = (key?: string) => !!key && keys.includes(key);
      history.forget(({ version }) => isRemoved(version?.key));
      if (isRemoved(drafts.version.value?.key)) {
        restore({ document: blank() });
      }
      deleted.value = [...deleted.value, draft];
    });
  }

  function undelete(draft: Draft) {
    batch(() => {
      deleted.value = deleted.value.filter((other) => other !== draft);
      drafts.add([{ draft }]);
    });
  }

  return {
    rows,
    offered,
    isOpen,
    isDeleted: (draft: Draft) => deleted.value.includes(draft),
    open,
    openBlank: () => show({ document: blank() }),
    remove,
    undelete,
  };
}
