import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { MachineState } from "../api/debug";
import { type Api, messageOf } from "../api/http";
import type { PlaygroundDocument, View } from "../api/types";
import type { Notices } from "./notices";

/** Knows whether the page is exactly what a link holds: its document, its place in the run and its view. */
export function createLink(api: Pick<Api, "saveLink">, view: ReadonlySignal<View | undefined>, notices: Notices) {
  const held = signal<{ id: string; view: string } | undefined>(undefined);
  const viewNow = computed(() => JSON.stringify(view.value ?? {}));
  const id = computed(() => (held.value?.view === viewNow.value ? held.value.id : undefined));
  let changes = 0;
  /** Unknown until the opened document's run has a state, which need not be the step that the link names. */
  let place: string | undefined;

  function outdate() {
    changes++;
    held.value = undefined;
  }

  function load(loaded: string | undefined) {
    changes++;
    place = undefined;
    held.value = loaded ? { id: loaded, view: viewNow.value } : undefined;
  }

  function note({ step, thread }: MachineState) {
    const now = JSON.stringify([step, thread]);
    if (place && place !== now) {
      outdate();
    }
    place = now;
  }

  /** Stores the document and gives its link's id. A failure is told to the user. */
  async function save(document: PlaygroundDocument): Promise<string | undefined> {
    const [changesBefore, viewBefore] = [changes, viewNow.value];
    try {
      const saved = await api.saveLink(document);
      if (changes === changesBefore) {
        held.value = { id: saved.id, view: viewBefore };
      }
      return saved.id;
    } catch (error) {
      notices.warn(`No link was made. ${messageOf(error)}`);
      return undefined;
    }
  }

  return { id, outdate, load, note, save };
}
