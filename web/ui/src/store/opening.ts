import { batch, type ReadonlySignal } from "@preact/signals";
import type { Example, Patch, PlaygroundDocument } from "../api/types";
import { followLines } from "../model/breakpoints";
import { replacesMostOf } from "../model/text";
import type { Drafts } from "./drafts";
import type { History } from "./history";
import { type Snapshot, snapshotOfExample } from "./snapshot";
import type { Source } from "./source";

interface Page {
  examples: Example[];
  /** The example that is open. */
  example: ReadonlySignal<Example | undefined>;
  /** Whether that example has every setting as it was opened. */
  pristine: ReadonlySignal<boolean>;
  document: ReadonlySignal<PlaygroundDocument>;
  source: Source;
  history: History;
  drafts: Drafts;
}

/** The ways in which another text takes the place of the present one, and keeps its target and level. */
export function createOpening({ examples, example, pristine, document, source, history, drafts }: Page) {
  const open = (snapshot: Snapshot) => source.keepingChosenOpt(() => history.open(snapshot));

  function openAsDraft(snapshot: Snapshot, fileName?: string) {
    batch(() => {
      open(snapshot);
      drafts.noteTyping(fileName);
    });
  }

  /** The user's own text stays when the language changes. An untouched example gives way to one in the new language. */
  function chooseLanguage(id: string) {
    const untouched = example.value?.document.source === source.text.value;
    const replacement = examples.find((candidate) => candidate.document.language === id);
    if (pristine.value && replacement) {
      // Nothing was chosen, and the last example's target may not suit the next.
      history.open(snapshotOfExample(replacement));
    } else if (untouched && replacement) {
      open({ document: { ...replacement.document, ...source.settingsFor(id) }, exampleId: replacement.id });
    } else {
      source.setLanguage(id);
    }
  }

  /** A fix's new text is opened like another document, so that Undo brings the old one back. */
  function rewrite(patch: Patch, text: string) {
    const present = document.value;
    const breakpoints = { source: followLines(present.breakpoints?.source ?? [], present.source, text) };
    openAsDraft({
      document: { ...present, ...source.patched(patch), moment: undefined, breakpoints },
      version: replacesMostOf(present.source, text) ? undefined : drafts.version.value,
    });
  }

  return {
    chooseLanguage,
    rewrite,
    openFile: (opened: PlaygroundDocument, fileName: string) => openAsDraft({ document: opened }, fileName),
  };
}
