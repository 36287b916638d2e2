import { computed, type ReadonlySignal } from "@preact/signals";
import type { Diagnostic, Execution, Program } from "../api/types";
import { linkLines } from "../model/links";
import type { Compiler } from "./compiler";
import type { WholeProgram } from "./program";

/** The live compiler as the panes see it: a program's launch brings its own PTX, and a program's run its own problems. */
export function createShownBuild(live: Compiler, program: WholeProgram, sources: ReadonlySignal<Program>): Compiler {
  const module = computed(() => program.opened.value?.compiled);

  const diagnostics = computed(() => {
    if (!program.shown.value) {
      return live.diagnostics.value;
    }
    const result = program.result.value;
    const own = result ? problemsOf(result) : module.value?.diagnostics;
    if (!own) {
      // The notes are about a lone launch.
      return live.diagnostics.value.filter(({ severity }) => severity !== "note");
    }
    const isUnexplained = live.failed.value && !module.value && result?.status !== "compile-error";
    const offer = live.diagnostics.value.find(({ fix }) => isUnexplained && fix?.patch.compiler);
    return offer ? [...own, { ...offer, severity: "note" as const }] : own;
  });

  return {
    ...live,
    build: computed(() => (module.value ? { program: sources.value, output: module.value } : live.build.value)),
    pending: computed(() => !module.value && live.pending.value),
    failed: computed(() => !module.value && live.failed.value),
    links: computed(() => (module.value ? linkLines(module.value.lines, module.value.files) : live.links.value)),
    diagnostics,
  };
}

function problemsOf({ diagnostics, findings }: Execution): Diagnostic[] {
  const untold = findings.filter(({ message, line }) => line > 0 && !diagnostics.some((d) => d.message === message));
  const marks = untold.map(({ file, line, message }) => ({
    severity: "warning" as const,
    file,
    line,
    column: 0,
    message,
  }));
  return [...diagnostics, ...marks];
}
