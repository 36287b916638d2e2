import type { MachineState } from "../../api/debug";
import { faultOf } from "../../model/place";
import { useStore } from "../context";

/** The instruction that the register marks speak of, and the one that comes next. */
export function Position({ state }: { state: MachineState }) {
  const { ptxLines } = useStore();
  const textOf = (line = 0) => ptxLines.value[line - 1]?.replace(/\s+/g, " ").trim();
  const [last, next, faulted] = [state.lastPtxLine, state.ptxLine, faultOf(state)?.ptxLine].map(textOf);

  return (
    <dl class="position" aria-label="Position">
      <dt>Just ran</dt>
      <dd title={last}>{last ?? <span class="muted">nothing yet</span>}</dd>
      <dt>{faulted ? "Stopped at" : "Next"}</dt>
      <dd class={faulted ? "faulted" : next && "next"} title={faulted ?? next}>
        {faulted ?? next ?? <span class="muted">this thread has exited</span>}
      </dd>
    </dl>
  );
}
