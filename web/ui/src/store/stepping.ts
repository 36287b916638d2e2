import { computed, effect, type ReadonlySignal, untracked } from "@preact/signals";
import type { DebugConnection } from "../api/socket";
import type { Breakpoints, PlaygroundDocument, Program, Toolchain } from "../api/types";
import type { Position } from "../model/documentFiles";
import { createBookmark } from "./bookmark";
import type { Compiler } from "./compiler";
import { createDebugger } from "./debugger";
import type { LaunchForm } from "./launch";
import type { Notices } from "./notices";
import type { WholeProgram } from "./program";
import { createSession } from "./session";

interface Page {
  connect(): DebugConnection;
  toolchain: Toolchain;
  sources: ReadonlySignal<Program>;
  live: Compiler;
  form: LaunchForm;
  program: WholeProgram;
  breakpoints: { all: ReadonlySignal<Breakpoints>; clearPtx(): void };
  notices: Notices;
  reveal(position: Position): void;
}

/** What the debugger steps, and where it stands: in the form's lone launch, or in a launch of the program. */
export function createStepping(page: Page) {
  const { connect, toolchain, sources, live, form, program, breakpoints, notices } = page;
  const subject = computed(() => ({
    ptxHash: live.build.value?.output.ptxHash ?? "",
    entry: form.entry.value?.sourceName,
    launch: form.launch.value,
  }));
  const bookmark = createBookmark(subject, toolchain.scheduler, notices);

  /** A run at its start needs no moment, unless its hash has to vouch for breakpoints in the PTX. */
  const loneMoment = computed(() => {
    const place = bookmark.moment.value;
    const needed = place?.step || place?.thread?.block || place?.thread?.index || breakpoints.all.value.ptx;
    const build = live.build.value;
    const outrun = build && (build.program !== sources.value || place?.ptxHash !== build.output.ptxHash);
    return needed && !outrun ? place : undefined;
  });

  // Made from the build on screen, so that the lines of a state always mean the PTX that is shown.
  const lone = computed<PlaygroundDocument | null>(() => {
    const build = live.build.value;
    const ready = build && !live.failed.value && form.entry.value && form.valid.value;
    return ready ? { ...build.program, launch: form.launch.value } : null;
  });

  const moment = computed(() => (program.shown.value ? program.moment.value : loneMoment.value));
  const runnable = computed(() => (program.shown.value ? program.runnable.value : lone.value));
  const present = () => (program.shown.peek() ? program : bookmark);

  const session = createSession(
    connect,
    runnable,
    () => present().openingPlace(),
    (document, opened) => {
      if (!program.adopt(document, opened)) {
        breakpoints.clearPtx();
        debug.seek(0, { block: 0, index: 0 });
      }
    },
  );
  const canRun = computed(() => runnable.value !== null);
  const debug = createDebugger(session, canRun, breakpoints.all, notices);

  effect(() => {
    if (debug.state.value) {
      present().note(debug.state.value);
    }
  });

  // The start of a lone launch leaves the editor alone, since each key makes one. This one was asked for.
  const arrivedIn = computed(() => (debug.state.value ? program.launch.value : 0));
  effect(() => {
    const state = arrivedIn.value > 0 && debug.state.peek();
    if (state && state.line > 0) {
      untracked(() => page.reveal(state));
    }
  });

  return { bookmark, moment, lone, debug };
}
