import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { type Api, messageOf } from "../api/http";
import type { Stop, Tour, TourSummary } from "../api/tour";
import type { Example, PlaygroundDocument, Thread } from "../api/types";
import type { Snapshot } from "./draft";

/** What a tour needs of the rest of the page. */
export interface Stage {
  exampleId: ReadonlySignal<string | undefined>;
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
  const run = computed(() => JSON.stringify([stage.exampleId.value, stage.runnable.value]));
  const untouched = computed(() => run.value === original.value);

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

  function goTo(wanted: number) {
    const target = current.value?.stops[wanted];
    const example = stage.examples.find(({ id }) => id === target?.example);
    if (!target || !example) {
      return;
    }
    const asOpened = untouched.value || journey.value !== undefined;
    batch(() => {
      if (!asOpened || stage.exampleId.value !== target.example) {
        // The tour's own examples would soon push the user's work out of the history.
        const show = asOpened ? stage.restore : stage.open;
        show({ document: example.document, exampleId: example.id });
      }
      index.value = wanted;
      journey.value = { stop: target, sought: false };
    });
  }

  async function finishJourney(target: Stop) {
    const mine = { stop: target, sought: true };
    original.value = run.value;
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
    const [tour, state, going] = [current.value, stage.state.value, journey.value];
    if (going && going.stop.example !== stage.exampleId.value) {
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
          goTo(tour.stops[wanted.index] ? wanted.index : 0);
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

  return { all, current, loading, index, stop, place, standing, greet, start, goTo, leave };
}
