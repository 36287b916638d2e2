import { useMemo } from "preact/hooks";
import { typedExplanation } from "../../model/step";
import { useStore } from "../context";
import { onDemand } from "../controls/onDemand";
import { Incomplete } from "../machine/Incomplete";

const Worked = onDemand(async () => (await import("./Worked")).Worked);

/** The selected thread's last instruction, worked through. */
export function Explain() {
  const state = useStore().debug.shownState.value;
  const explanation = useMemo(() => state && typedExplanation(state), [state]);
  if (state?.incomplete) {
    return <Incomplete state={state} />;
  }
  return (
    <div class="explain">
      {state && explanation ? (
        <Worked state={state} explanation={explanation} />
      ) : (
        <p class="hint">Step, and the instruction that ran is worked through here on its real operands.</p>
      )}
    </div>
  );
}
