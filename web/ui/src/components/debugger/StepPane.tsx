import { useStore } from "../context";
import { Button } from "../controls/Button";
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
        <HeightenButton />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div class="step-body" tabIndex={0} data-stale={state !== debug.state.value}>
        <Explain />
      </div>
    </section>
  );
}

function HeightenButton() {
  const { stepHeightened } = useStore();
  const heightened = stepHeightened.value;
  return (
    <span class="wide-only">
      <Button
        label={heightened ? "Make this step shorter" : "Make this step taller"}
        icon={heightened ? "lower" : "heighten"}
        look="icon"
        onClick={() => {
          stepHeightened.value = !heightened;
        }}
      />
    </span>
  );
}
