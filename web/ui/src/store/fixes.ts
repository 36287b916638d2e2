import { effect, signal, untracked } from "@preact/signals";
import type { Diagnostic, Patch, Program } from "../api/types";
import type { Texts } from "../model/documentFiles";
import type { Compiler } from "./compiler";
import type { Notices } from "./notices";
import type { Source } from "./source";

/**
 * Gives the function that makes a diagnostic's fix. A fix of the text holds the whole text, as it was compiled.
 * So one that is chosen after an edit waits for that edit's compile, and the same fix is taken from there.
 */
export function createFixer(
  source: Source,
  compiler: Compiler,
  notices: Notices,
  rewrite: (program: Program, shown: string) => void,
  addFile: (name: string) => void,
) {
  const waiting = signal<{ chosen?: Diagnostic; texts: Texts } | null>(null);

  function apply(patch: Patch) {
    if (patch.source === undefined) {
      source.patch(patch);
    } else if (patch.file && patch.source === "") {
      addFile(patch.file);
    } else if (compiler.pending.value) {
      const chosen = compiler.diagnostics.value.find(({ fix }) => fix?.patch === patch);
      waiting.value = { chosen, texts: source.texts.value };
    } else {
      rewrite(source.patched(patch), patch.file ?? "");
    }
  }

  function applyAnew(chosen: Diagnostic | undefined) {
    const alike = compiler.diagnostics.value.filter(({ fix }) => fix?.label === chosen?.fix?.label);
    const fix = (alike.find(({ line }) => line === chosen?.line) ?? alike[0])?.fix;
    if (fix) {
      apply(fix.patch);
    } else {
      notices.inform("That fix was for the text before your last edit, and no longer applies.");
    }
  }

  effect(() => {
    const wanted = waiting.value;
    // Whoever has gone on typing no longer expects the text to be replaced.
    if (wanted && wanted.texts !== source.texts.value) {
      waiting.value = null;
    } else if (wanted && !compiler.pending.value) {
      waiting.value = null;
      untracked(() => applyAnew(wanted.chosen));
    }
  });

  return apply;
}
