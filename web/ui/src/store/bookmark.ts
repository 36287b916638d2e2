import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { MachineState } from "../api/debug";
import type { Launch, Moment } from "../api/types";
import { type Change, changeSince, END, type Place } from "../model/place";
import { formatCount } from "../model/text";
import type { Notices } from "./notices";

/** What decides whether a place in one run means anything in the next. */
export interface Subject {
  ptxHash: string;
  /** The function's name in the source. */
  entry: string | undefined;
  launch: Launch | undefined;
}

interface Visit extends Subject {
  state: MachineState;
}

const REASONS: Record<Change, string> = {
  ptx: "the compiler now makes different PTX from its source",
  scheduler: "the emulator now runs threads in a different order",
};

const shapeOf = ({ launch }: Subject) => `${launch?.grid} ${launch?.block}`;

/** Remembers the place in the run: for a link or a draft to store, and for the run that follows an edit. */
export function createBookmark(subject: ReadonlySignal<Subject>, scheduler: number, notices: Notices) {
  /** A document's moment, kept until its run has a state. */
  const stored = signal<Moment | undefined>(undefined);
  const visit = signal<Visit | null>(null);

  const moment = computed<Moment | undefined>(() => {
    if (!visit.value) {
      return stored.value;
    }
    const { step, thread, ptxHash } = visit.value.state;
    return { step, thread, ptxHash, scheduler };
  });

  function load(loaded: Moment | undefined) {
    stored.value = loaded;
    visit.value = null;
  }

  /** A stored moment does not outlive an edit made before its run could start. */
  function outdate() {
    stored.value = undefined;
  }

  function note(state: MachineState) {
    visit.value = { ...subject.peek(), state };
  }

  /** Gives up a stored moment that was made with other PTX or another scheduler, tells the user, and says which. */
  function check(ptxHash: string): Change | undefined {
    const saved = visit.value ? undefined : stored.value;
    const change = saved && changeSince(saved, ptxHash, scheduler);
    if (change) {
      stored.value = undefined;
      const when = saved.step ? `at step ${formatCount(saved.step)}` : "with a place in its run";
      notices.warn(`This was saved ${when}, but ${REASONS[change]}, so it opens at the start.`);
    }
    return change;
  }

  /** After an edit, a run that had ended runs to its end again, and one with the same PTX returns to its step. */
  function openingPlace(): Place {
    const [before, now] = [visit.value, subject.value];
    if (!before) {
      return { step: stored.value?.step ?? 0, thread: stored.value?.thread };
    }
    if (before.entry !== now.entry) {
      return { step: 0 };
    }
    const { result, step, thread } = before.state;
    const sameShape = shapeOf(before) === shapeOf(now);
    const kept = sameShape ? thread : undefined;
    if (result && result.status !== "limit") {
      // With no thread named, a fault selects its own.
      return { step: END };
    }
    return { step: !result && sameShape && before.ptxHash === now.ptxHash ? step : 0, thread: kept };
  }

  return { moment, load, outdate, note, check, openingPlace };
}
