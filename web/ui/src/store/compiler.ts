import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { type Api, messageOf } from "../api/http";
import { retryDelay } from "../api/retry";
import type { Compiled, Diagnostic, Program, RunLine } from "../api/types";
import { linkLines } from "../model/links";

/** An edit waits only when it overtakes another, so a burst is skipped and a single key loses no time. */
const DEBOUNCE_MS = 15;
/** nvcc takes a second of a processor, so it waits for a pause in the typing. */
const NVCC_PAUSE_MS = 600;

/** A program and what the compiler made of it. */
export interface Build {
  program: Program;
  output: Compiled;
}

interface Verdict {
  program: Program;
  ok: boolean;
  diagnostics: Diagnostic[];
  runs?: RunLine[];
  hasMain?: boolean;
}

export type Compiler = ReturnType<typeof createCompiler>;

/** Compiles the program whenever it changes. `onBuild` runs in the same batch that shows a good build. */
export function createCompiler(
  api: Pick<Api, "compile">,
  program: ReadonlySignal<Program>,
  onBuild: (build: Build) => void,
) {
  /** The last build that succeeded. It stays while the source has an error. */
  const build = signal<Build | null>(null);
  const verdict = signal<Verdict | null>(null);
  /** Why the server has not compiled the program, which stays pending while it is sent again. */
  const outage = signal("");

  const pending = computed(() => verdict.value?.program !== program.value);
  const failed = computed(() => verdict.value?.ok === false);
  const diagnostics = computed(() => verdict.value?.diagnostics ?? []);
  const runs = computed(() => verdict.value?.runs ?? []);
  const hasMain = computed(() => verdict.value?.hasMain ?? false);
  const links = computed(() =>
    build.value && !failed.value ? linkLines(build.value.output.lines, build.value.output.files) : [],
  );

  function accept(compiled: Program, output: Compiled) {
    batch(() => {
      outage.value = "";
      verdict.value = {
        program: compiled,
        ok: output.status === "ok",
        diagnostics: output.diagnostics,
        runs: output.runs,
        hasMain: output.hasMain,
      };
      if (output.status === "ok") {
        build.value = { program: compiled, output };
        onBuild(build.value);
      }
    });
  }

  function refuse(compiled: Program, error: unknown) {
    const diagnostic: Diagnostic = { severity: "error", line: 0, column: 0, message: messageOf(error) };
    outage.value = "";
    verdict.value = { program: compiled, ok: false, diagnostics: [diagnostic] };
  }

  let previous: Program | undefined;
  let isNewDocument = false;
  effect(() => {
    const wanted = program.value;
    const overtakes = verdict.peek()?.program !== previous;
    const wasTyped = !!previous && (previous.source !== wanted.source || previous.files !== wanted.files);
    const awaitsPause = wanted.compiler === "nvcc" && wasTyped && !isNewDocument;
    [previous, isNewDocument] = [wanted, false];
    const controller = new AbortController();
    let failures = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    if (overtakes || awaitsPause) {
      timer = setTimeout(attempt, awaitsPause ? NVCC_PAUSE_MS : DEBOUNCE_MS);
    } else {
      // Even a timer of zero would wait until the key has been painted.
      untracked(attempt);
    }

    // An answer can already be on its way when its request is aborted, so both outcomes check.
    async function attempt() {
      try {
        const output = await api.compile(wanted, controller.signal);
        if (!controller.signal.aborted) {
          accept(wanted, output);
        }
      } catch (error) {
        if (controller.signal.aborted) {
          return;
        }
        const delay = retryDelay(error, failures++);
        if (delay) {
          outage.value = messageOf(error);
          timer = setTimeout(attempt, delay);
        } else {
          refuse(wanted, error);
        }
      }
    }

    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  });

  /** Forgets the last build, which says nothing about a newly opened document. */
  function reset() {
    isNewDocument = true;
    build.value = null;
    verdict.value = null;
  }

  return { build, pending, outage, failed, diagnostics, runs, hasMain, links, reset };
}
