import { useStore } from "../context";
import { Explain } from "../explain/Explain";
import { Position } from "./Position";

export function StepPane() {
  const { debug } = useStore();
  const state = debug.shownState.value;
  return (
    <section class="pane step-pane" aria-label="This step">
      <div class="pane-header">
        <h2>This step</h2>
        {state && <Position state={state} />}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div class="step-body" tabIndex={0} data-stale={state !== debug.state.value}>
        <Explain />
      </div>
    </section>
  );
}
