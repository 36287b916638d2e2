import type { MachineState } from "../../api/debug";
import { useStore } from "../context";

/** Stands in for what a replay that was cut short would have shown. */
export function Incomplete({ state }: { state: MachineState }) {
  const { debug } = useStore();
  return (
    <p class="hint">
      Showing this thread takes a replay, which was cut short.{" "}
      <button type="button" class="place" onClick={() => debug.select(state.thread)}>
        Go on with it
      </button>
    </p>
  );
}
