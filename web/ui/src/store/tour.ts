import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { type Api, messageOf } from "../api/http";
import type { Example, PlaygroundDocument, Stop, Thread, Tour, TourSummary } from "../api/types";
import { type Snapshot, snapshotOfExample } from "./snapshot";

/** What a tour needs of the rest of the page. */
export interface Stage {
  exampleId: ReadonlySignal<string | undefined>;
  pristine: ReadonlySignal<boolean>;
  text: ReadonlySignal<string>;
  runnable: ReadonlySignal<PlaygroundDocument | null>;
  state: ReadonlySignal<{ step: number; thread: Thread } | null>;
  examples: Example[];
  /** Both show a document. `open` keeps the present one for Undo. */
  open(snapshot: Snapshot): void;
  restore(snapshot: Snapshot): void;
  seek(step: number, thread: Thread): Promise<unknown>;
  warn(message: string): void;
}

/** A tour, and a stop in it counted from 0. */
export interface TourPlace {
  id: string;
  index: number;
  /** Set after a reload, which has brought back the document and the step as the user left them. */
  resumed?: boolean;
}

export function createTour(api: Api, stage: Stage) {
  const all = signal<TourSummary[]>([]);
  const current = signal<Tour | undefined>(undefined);
  const loading = signal<TourPlace | undefined>(undefined);
  const index = signal(0);
  /** The stop that the debugger is being taken to. */
  const journey = signal<{ stop: Stop; sought: boolean } | undefined>(undefined);
  /** The example's run as it was opened. After an edit, its steps and values are no longer the tour's. */
  const original = signal<string | undefined>(undefined);

  const stop = computed(() => current.value?.stops[index.value]);
  const place = computed(() => loading.value ?? (current.value && { id: current.value.id, index: index.value }));
  /** The place, once the page shows its stop. A reload before that has to go there anew. */
  const reached = computed(() => {
    const isStarting = loading.value && !loading.value.resumed;
    return isStarting || journey.value ? undefined : place.value;
  });
  const run = computed(() => JSON.stringify([stage.exampleId.value, stage.text.value, stage.runnable.value]));
  const asOpened = computed(() => stage.pristine.value || run.value === original.value);
  const untouched = computed(() => asOpened.value && stage.exampleId.value === stop.value?.example);

  /** How the page stands to the stop whose prompt is shown. */
  const standing = computed(() => {
    const state = stage.state.value;
    if (journey.value) {
      return "travelling";
    }
    if (!untouched.value) {
      return "changed";
    }
    const { step, thread } = stop.value ?? {};
    const sameThread = state?.thread.block === thread?.block && state?.thread.index === thread?.index;
    return state?.step === step && sameThread ? "there" : "elsewhere";
  });

  function goTo(wanted: number, isStarting = false) {
    const target = current.value?.stops[wanted];
    const example = stage.examples.find(({ id }) => id === target?.example);
    if (!target || !example) {
      return;
    }
    batch(() => {
      if (!asOpened.value || stage.exampleId.value !== target.example) {
        // Undo leads back to what came before the tour, not through its examples.
        const show = untouched.value && !isStarting ? stage.restore : stage.open;
        show(snapshotOfExample(example));
      }
      index.value = wanted;
      journey.value = { stop: target, sought: false };
    });
  }

  async function finishJourney(target: Stop) {
    const mine = { stop: target, sought: true };
    journey.value = mine;
    await stage.seek(target.step, target.thread);
    if (journey.value === mine) {
      journey.value = undefined;
    }
  }

  /** Shows the last stop that the run has got to, among the neighbours of this one in the same example. */
  function follow(stops: Stop[], step: number) {
    const example = stop.value?.example;
    const stepOf = (at: number) => (stops[at]?.example === example ? stops[at]?.step : undefined);
    let at = index.value;
    while ((stepOf(at + 1) ?? Infinity) <= step) {
      at++;
    }
    while ((stepOf(at) ?? 0) > step && stepOf(at - 1) !== undefined) {
      at--;
    }
    index.value = at;
  }

  effect(() => {
    if (current.value && stage.pristine.value && stage.runnable.value) {
      original.value = run.value;
    }
  });

  effect(() => {
    const [tour, state, going] = [current.value, stage.state.value, journey.value];
    if (going && !untouched.value) {
      journey.value = undefined;
    } else if (going && state && !going.sought) {
      untracked(() => finishJourney(going.stop));
    } else if (!going && tour && state && untouched.value) {
      untracked(() => follow(tour.stops, state.step));
    }
  });

  async function start(wanted: TourPlace) {
    loading.value = wanted;
    const tour = await api.tour(wanted.id).catch((error) => {
      stage.warn(`The tour could not start: ${messageOf(error)}`);
    });
    if (loading.value === wanted) {
      batch(() => {
        loading.value = undefined;
        if (tour) {
          current.value = tour;
          index.value = tour.stops[wanted.index] ? wanted.index : 0;
        }
        if (tour && !wanted.resumed) {
          goTo(index.value, true);
        }
      });
    }
  }

  function leave() {
    batch(() => {
      current.value = undefined;
      loading.value = undefined;
      journey.value = undefined;
    });
  }

  /** Fetches the list of tours, and starts the one that the page was opened on, if any. */
  async function greet(wanted: TourPlace | undefined) {
    if (wanted) {
      start(wanted);
    }
    all.value = await api.tours().catch(() => all.value);
  }

  return { all, current, loading, index, stop, place, reached, standing, greet, start, goTo, leave };
}
