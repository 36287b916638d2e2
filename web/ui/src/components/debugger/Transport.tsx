import { commands } from "../../commands";
import { formatCount } from "../../model/text";
import { useStore } from "../context";
import { CommandButton } from "../controls/Button";

export function Transport() {
  const { debug } = useStore();
  const running = debug.running.value;
  const state = debug.shownState.value;
  return (
    <div class="pane-header transport">
      <CommandButton command={commands.step} icon="step" look="primary" />
      <CommandButton command={commands.run} icon={running ? "pause" : "run"} label={running ? "Pause" : "Run"} />
      <CommandButton command={commands.restart} icon="restart" />
      {state && (
        <span class="step-count" title="Warp instructions run so far">
          {running ? "running…" : `step ${formatCount(state.step)}`}
        </span>
      )}
    </div>
  );
}
