import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { DebugConnection } from "../api/socket";
import type { Moment, OpenedLaunch, PlaygroundDocument, Program, Toolchain } from "../api/types";
import { joinArguments, splitArguments } from "../model/commandLine";
import type { Place } from "../model/place";
import { createBookmark } from "./bookmark";
import { createExecution } from "./execution";
import type { Notices } from "./notices";

interface Page {
  connect(): DebugConnection;
  toolchain: Toolchain;
  sources: ReadonlySignal<Program>;
  notices: Notices;
  /** Whether another pane has the debugger's place. */
  isCovered: ReadonlySignal<boolean>;
  onType(): void;
  /** Hears that the user has gone to another launch, or back. */
  onMove(): void;
}

/** A launch belongs to the program as it was. An edit leaves it, since each key would otherwise cost a build and a run. */
interface Chosen {
  subject: PlaygroundDocument;
  number: number;
}

export type WholeProgram = ReturnType<typeof createProgram>;

/** A whole program: its input, its last run, and the launch of it that the debugger steps. */
export function createProgram({ connect, toolchain, sources, notices, isCovered, onType, onMove }: Page) {
  const commandLine = signal("");
  const stdin = signal("");
  /** Whether the program, or a launch of it, takes the place of the lone launch. */
  const wanted = signal(false);
  const chosen = signal<Chosen | null>(null);
  const lastOpened = signal<(OpenedLaunch & { subject: PlaygroundDocument }) | null>(null);
  /** Set when the button that was pressed has gone with its pane, until another takes the keyboard. */
  const focusIsOwed = { now: false };

  const input = computed(() => {
    const args = splitArguments(commandLine.value);
    const given = { ...(args.length > 0 && { args }), ...(stdin.value && { stdin: stdin.value }) };
    return Object.keys(given).length > 0 ? { program: given } : undefined;
  });
  const subject = computed<PlaygroundDocument>(() => ({ ...sources.value, ...input.value }));
  const execution = createExecution(connect, subject);
  const shown = computed(() => wanted.value && !isCovered.value && sources.value.language === "cuda");
  /** The number of the launch that is being stepped, or 0. */
  const launch = computed(() => (shown.value && chosen.value?.subject === subject.value ? chosen.value.number : 0));
  const inFront = computed(() => shown.value && !launch.value);
  /** It stays while the next one opens, so that the PTX does not blink. */
  const opened = computed(() => (shown.value && lastOpened.value?.subject === subject.value ? lastOpened.value : null));
  const runnable = computed<PlaygroundDocument | null>(() =>
    launch.value && chosen.value ? { ...chosen.value.subject, moment: { launch: launch.value } } : null,
  );
  const result = computed(() => (execution.stale.value ? undefined : execution.run.value?.result));

  const stepped = computed(() => ({
    ptxHash: opened.value?.compiled.ptxHash ?? "",
    entry: String(launch.value),
    launch: undefined,
  }));
  const bookmark = createBookmark(stepped, toolchain.scheduler, notices);
  const moment = computed<Moment | undefined>(() =>
    launch.value ? { ...bookmark.moment.value, launch: launch.value } : undefined,
  );

  function load({ program, moment: saved, view }: PlaygroundDocument) {
    execution.forget();
    commandLine.value = joinArguments(program?.args ?? []);
    stdin.value = program?.stdin ?? "";
    wanted.value = !!saved?.launch || view?.pane === "program";
    chosen.value = saved?.launch ? { subject: subject.value, number: saved.launch } : null;
    bookmark.load(saved?.launch ? saved : undefined);
  }

  function go(isWanted: boolean, number = 0, place?: Place) {
    if (isWanted === wanted.value && !number && !launch.value) {
      return;
    }
    batch(() => {
      focusIsOwed.now = isWanted !== wanted.value || !number !== !launch.value;
      wanted.value = isWanted;
      chosen.value = number ? { subject: subject.value, number } : null;
      bookmark.load(place);
      onMove();
    });
  }

  /** Takes the launch that the server has opened, and says whether the moment that was asked for still holds in it. */
  function adopt(document: PlaygroundDocument, launched: OpenedLaunch): boolean {
    if (document !== runnable.value) {
      return true;
    }
    lastOpened.value = { ...launched, subject: subject.value };
    return !bookmark.check(launched.compiled.ptxHash);
  }

  function setInput(field: typeof stdin) {
    return (text: string) =>
      batch(() => {
        field.value = text;
        onType();
      });
  }

  return {
    /** Why this server cannot run programs, or "". */
    refusal: toolchain.programs ? "" : (toolchain.noPrograms ?? "This server does not run programs."),
    commandLine,
    stdin,
    input,
    subject,
    execution,
    result,
    shown,
    inFront,
    launch,
    opened,
    runnable,
    moment,
    focusIsOwed,
    load,
    adopt,
    openingPlace: bookmark.openingPlace,
    note: bookmark.note,
    setCommandLine: setInput(commandLine),
    setStdin: setInput(stdin),
    /** A launch that was opened from a link has no results to go back to, so the program is run for them. */
    show() {
      go(true);
      return result.value ? undefined : execution.start();
    },
    hide: () => go(false),
    open: (number: number, place?: Place) => go(true, number, place),
    run() {
      go(true);
      return execution.start();
    },
  };
}
