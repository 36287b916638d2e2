import { useComputed } from "@preact/signals";
import type { MachineState } from "../../api/debug";
import { useStore } from "../context";

/** The instruction that the register marks speak of, the one that comes next, and the calls that lead to it. */
export function Position({ state }: { state: MachineState }) {
  const { compiler } = useStore();
  const lines = useComputed(() => compiler.build.value?.output.ptx.split("\n") ?? []).value;
  const textOf = (line: number) => lines[line - 1]?.replace(/\s+/g, " ").trim();
  const calls = state.stack.map(({ sourceName }) => sourceName).reverse();

  return (
    <dl class="position" aria-label="Position">
      <dt>Just ran</dt>
      <dd title={textOf(state.lastPtxLine)}>{textOf(state.lastPtxLine) ?? <span class="muted">nothing yet</span>}</dd>
      <dt>Next</dt>
      <dd class="next" title={textOf(state.ptxLine)}>
        {textOf(state.ptxLine) ?? <span class="muted">this thread has exited</span>}
      </dd>
      {calls.length > 1 && (
        <>
          <dt>Calls</dt>
          <dd title={calls.join(" › ")}>{calls.join(" › ")}</dd>
        </>
      )}
    </dl>
  );
}
