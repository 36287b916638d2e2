import { commands } from "../../commands";
import { useStore } from "../context";
import { CommandButton } from "../controls/Button";
import { Timeline } from "./Timeline";

export function Transport() {
  const { debug } = useStore();
  const running = debug.running.value;
  return (
    <div class="transport">
      <div class="transport-buttons">
        <div>
          <CommandButton command={commands.restart} icon="restart" look="icon" />
          <CommandButton command={commands.reverse} icon="reverse" look="icon" />
          <CommandButton command={commands.back} icon="back" look="icon" />
        </div>
        <div class="transport-main">
          <CommandButton command={commands.step} icon="step" look="primary" />
          <CommandButton command={commands.run} icon={running ? "pause" : "run"} label={running ? "Pause" : "Run"} />
        </div>
        <div>
          <CommandButton command={commands.over} icon="over" look="icon" />
          <CommandButton command={commands.out} icon="out" look="icon" />
          <CommandButton command={commands.line} icon="line" look="icon" />
          <CommandButton command={commands.toCursor} icon="cursor" look="icon" />
        </div>
      </div>
      <Timeline />
    </div>
  );
}
