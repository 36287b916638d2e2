// The one store. Its parts do not import each other: this file alone says how they are joined.

import { batch, computed, effect, signal } from "@preact/signals";
import { type Api, messageOf } from "../api/http";
import type { DebugConnection } from "../api/socket";
import type { Example, Patch, PlaygroundDocument, Toolchain } from "../api/types";
import { followLines, holdsInstruction } from "../model/breakpoints";
import { resembles } from "../model/text";
import { createAssembler } from "./assembler";
import { createBookmark } from "./bookmark";
import { createBreakpoints } from "./breakpoints";
import { createComparison } from "./compare";
import { type Build, createCompiler } from "./compiler";
import { createDebugger } from "./debugger";
import type { Snapshot } from "./draft";
import { createFileOpener } from "./files";
import { createFocus, type Side } from "./focus";
import { createHistory } from "./history";
import { createLaunchForm } from "./launch";
import { createNotices } from "./notices";
import { createReadings } from "./readings";
import { createSession } from "./session";
import { createSource } from "./source";
import { createTour } from "./tour";

export interface Services {
  api: Api;
  connect(): DebugConnection;
  toolchain: Toolchain;
  examples: Example[];
}

export type Store = ReturnType<typeof createStore>;

export function createStore({ api, connect, toolchain, examples }: Services) {
  const linkId = signal<string | undefined>(undefined);
  const exampleId = signal<string | undefined>(undefined);
  /** Counts the documents opened, so that the editor knows when to start afresh. */
  const generation = signal(0);
  let edits = 0;

  const notices = createNotices();
  const source = createSource(toolchain, noteEdit);
  const form = createLaunchForm(notices, noteEdit);
  const breakpoints = createBreakpoints(() => {
    edits++;
    linkId.value = undefined;
  });
  const compiler = createCompiler(api, source.program, adopt);
  const focus = createFocus(compiler.links);
  const history = createHistory(() => snapshot.value, restore);
  const compare = createComparison(api, toolchain, {
    program: source.program,
    launch: form.launch,
    functions: form.functions,
    onEdit: noteEdit,
    open: (opened) => history.open({ document: opened, exampleId: exampleId.value }),
  });

  const subject = computed(() => ({
    ptxHash: compiler.build.value?.output.ptxHash ?? "",
    entry: form.entry.value?.sourceName,
    launch: form.launch.value,
  }));
  const bookmark = createBookmark(subject, toolchain.scheduler, notices);

  /** A run at its start needs no moment, unless its hash has to vouch for breakpoints in the PTX. */
  const moment = computed(() => {
    const place = bookmark.moment.value;
    const needed = place?.step || place?.thread?.block || place?.thread?.index || breakpoints.all.value.ptx;
    const build = compiler.build.value;
    const outrun = build && (build.program !== source.program.value || place?.ptxHash !== build.output.ptxHash);
    return needed && !outrun ? place : undefined;
  });
  const document = computed<PlaygroundDocument>(() => ({
    ...source.program.value,
    launch: form.saved.value,
    ...(compare.variant.value && { compare: compare.variant.value }),
    ...(moment.value && { moment: moment.value }),
    ...(Object.keys(breakpoints.all.value).length > 0 && { breakpoints: breakpoints.all.value }),
  }));
  const snapshot = computed<Snapshot>(() => ({
    document: document.value,
    exampleId: exampleId.value,
    linkId: linkId.value,
  }));

  // Made from the build on screen, so that the lines of a state always mean the PTX that is shown.
  const runnable = computed<PlaygroundDocument | null>(() => {
    const build = compiler.build.value;
    const ready = build && !compiler.failed.value && form.entry.value && form.valid.value;
    return ready ? { ...build.program, launch: form.launch.value } : null;
  });
  const session = createSession(connect, runnable, bookmark.openingPlace);
  const canRun = computed(() => runnable.value !== null);
  const debug = createDebugger(session, canRun, breakpoints.all, notices);
  // ptxas may take PTX that our reader refuses, so it gets PTX input as it stands.
  const assembled = computed(() => (source.isPtx.value ? source.program.value : compiler.build.value?.program));
  const ptxLines = computed(() => compiler.build.value?.output.ptx.split("\n") ?? []);

  effect(() => breakpoints.follow("source", source.text.value));
  effect(() => {
    if (debug.state.value) {
      bookmark.note(debug.state.value);
    }
  });

  const tour = createTour(api, {
    examples,
    exampleId,
    runnable,
    restore,
    open: history.open,
    state: debug.state,
    seek: debug.seek,
    warn: notices.warn,
  });

  /** The example that is open. Its note stays through small edits, which notes often invite. */
  const example = computed(() => {
    const opened = examples.find(({ id }) => id === exampleId.value);
    return opened && resembles(source.text.value, opened.document.source) ? opened : undefined;
  });

  function noteEdit() {
    edits++;
    linkId.value = undefined;
    notices.outdate();
    bookmark.outdate();
  }

  function adopt({ output }: Build) {
    if (bookmark.check(output.ptxHash) === "ptx" || source.isPtx.value) {
      breakpoints.clear("ptx");
    }
    breakpoints.follow("ptx", output.ptx);
    form.setFunctions(output.functions, output.entry);
  }

  /** Whether a run can stop on a line. */
  function hasCode(side: Side, line: number): boolean {
    return side === "ptx" || source.isPtx.value
      ? holdsInstruction(ptxLines.value[line - 1] ?? "")
      : compiler.links.value.some(({ sourceLine }) => sourceLine === line);
  }

  function restore(restored: Snapshot) {
    batch(() => {
      edits++;
      notices.outdate();
      source.load(restored.document);
      form.load(restored.document.launch);
      compare.load(restored.document);
      bookmark.load(restored.document.moment);
      breakpoints.load(restored.document.breakpoints, restored.document.source);
      focus.cursor.value = null;
      // An unchanged program is not compiled again, so its build must stay.
      const build = compiler.build.value;
      if (build?.program === source.program.value) {
        adopt(build);
      } else if (compiler.pending.value) {
        compiler.reset();
      }
      exampleId.value = restored.exampleId;
      linkId.value = restored.linkId;
      generation.value++;
    });
  }

  function isAvailable(language: string): boolean {
    return toolchain.languages.some(({ id, available }) => id === language && available);
  }

  function openExample({ id, document: opened }: Example) {
    history.open({ document: opened, exampleId: id });
  }

  /** The user's own text stays when the language changes. An untouched example gives way to one in the new language. */
  function chooseLanguage(id: string) {
    const untouched = example.value?.document.source === source.text.value;
    const replacement = examples.find((candidate) => candidate.document.language === id);
    if (untouched && replacement) {
      openExample(replacement);
    } else {
      source.setLanguage(id);
    }
  }

  /** Makes a diagnostic's fix. A new text opens as a document of its own, so that Undo brings the old one back. */
  function applyFix(patch: Patch) {
    if (patch.source !== undefined) {
      const followed = { source: followLines(breakpoints.lines.source.value, source.text.value, patch.source) };
      const kept = { ...document.value, moment: undefined, breakpoints: followed };
      history.open({ document: { ...kept, ...(patch.language && { opt: undefined }), ...patch } });
      return;
    }
    source.patch(patch);
  }

  function editPtx() {
    const build = compiler.build.value;
    if (build) {
      const kept = { launch: form.launch.value, breakpoints: { source: breakpoints.lines.ptx.value } };
      history.open({ document: { language: "ptx", source: build.output.ptx, ...kept } });
    }
  }

  /** Stores the document and gives its link's id. A failure is told to the user. */
  async function saveLink(): Promise<string | undefined> {
    if (!form.valid.value) {
      notices.warn("Correct the marked arguments, then share again.");
      return undefined;
    }
    const editsBefore = edits;
    try {
      const { id } = await api.saveLink({ ...document.value, launch: form.launch.value });
      if (edits === editsBefore) {
        linkId.value = id;
      }
      return id;
    } catch (error) {
      notices.warn(`No link was made. ${messageOf(error)}`);
      return undefined;
    }
  }

  return {
    toolchain,
    examples,
    notices,
    source,
    form,
    compiler,
    compare,
    debug,
    breakpoints,
    readings: createReadings(),
    keysShown: signal(false),
    machineTab: signal("registers"),
    outputTab: signal("ptx"),
    debuggerWidened: signal(false),
    stepHeightened: signal(false),
    ptxLines,
    hasCode,
    focus,
    history,
    tour,
    generation,
    linkId,
    snapshot,
    example,
    restore,
    isAvailable,
    openExample,
    chooseLanguage,
    applyFix,
    editPtx,
    saveLink,
    assembler: createAssembler(api, assembled),
    openFiles: createFileOpener(source, toolchain.sourceLimit, notices, (opened) => history.open({ document: opened })),
    names: api.names,
    describe: (name: string) => api.describe(name).catch(() => undefined),
  };
}
