import { useStore } from "../context";
import { Button } from "../controls/Button";
import { useOwedFocus } from "./useOwedFocus";

/** Stands above the debugger while it steps a lone launch of a source that has a main. */
export function ProgramOffer() {
  const { program } = useStore();
  return (
    <div class="program-bar" ref={useOwedFocus<HTMLDivElement>("button")}>
      <span class="muted">{program.refusal || "Below is one launch, without main."}</span>
      <Button label="Run program" icon="terminal" disabled={!!program.refusal} onClick={program.run} />
    </div>
  );
}
