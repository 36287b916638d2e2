import { untracked, useSignal, useSignalEffect } from "@preact/signals";
import type { Program } from "../../api/types";
import type { Build } from "../../store/compiler";
import { useStore } from "../context";

type Action = (build: Build) => void;

/**
 * Makes click handlers that act on the build of the program as it stands, and never on an earlier one that is still
 * on screen. They wait for a compile that is under way, and say so if there is no build to be had.
 */
export function useCurrentBuild(): (action: Action) => () => void {
  const { compiler, source, notices } = useStore();
  const waiting = useSignal<{ program: Program; action: Action } | null>(null);

  function finish(program: Program, action: Action) {
    const build = compiler.build.value;
    if (program !== source.program.value) {
      notices.warn("The source changed before it was compiled. Try again.");
    } else if (build?.program === program) {
      notices.dismiss();
      action(build);
    } else {
      notices.warn("The source is not compiled, so it has no output to take.");
    }
  }

  const isAwaited = (program: Program) =>
    program === source.program.value && compiler.pending.value && !compiler.outage.value;

  useSignalEffect(() => {
    const request = waiting.value;
    if (request && !isAwaited(request.program)) {
      waiting.value = null;
      untracked(() => finish(request.program, request.action));
    }
  });

  return (action) => () => {
    const program = source.program.value;
    if (isAwaited(program)) {
      waiting.value = { program, action };
      notices.inform("Waiting for the compile…");
    } else {
      finish(program, action);
    }
  };
}
