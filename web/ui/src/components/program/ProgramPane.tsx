import type { ComponentChildren } from "preact";
import { isEmbedded } from "../../address";
import type { Execution } from "../../api/types";
import { progressText, verdictOf } from "../../model/program";
import type { Run } from "../../store/execution";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";
import { SourcePlace } from "../debugger/Findings";
import { ProgramFindings } from "./ProgramFindings";
import { ProgramInput } from "./ProgramInput";
import { ProgramOutput } from "./ProgramOutput";
import { ProgramTimeline } from "./ProgramTimeline";
import { useOwedFocus } from "./useOwedFocus";

export function ProgramPane() {
  const { program } = useStore();
  const { run, running, stop } = program.execution;
  const pane = useOwedFocus<HTMLElement>('[aria-current="true"] .open-launch', ".primary");
  return (
    <section class="pane debugger-pane program-pane" aria-label="Program" aria-busy={running.value} ref={pane}>
      <div class="pane-header">
        <Button
          label={running.value ? "Stop" : "Run program"}
          icon={running.value ? "stop" : "terminal"}
          look="primary"
          disabled={!!program.refusal}
          onClick={running.value ? stop : program.run}
        />
        <div class="pane-tools">
          <Button
            label="Step a lone launch"
            look="quiet"
            title="Step one kernel on arguments of your own, without main"
            onClick={program.hide}
          />
        </div>
      </div>
      <div class="debugger-body">
        {!isEmbedded && <ProgramInput />}
        <div class="program-status" role="status">
          <Status />
        </div>
        {run.value && <Results run={run.value} />}
      </div>
    </section>
  );
}

function Status() {
  const { refusal, execution } = useStore().program;
  const run = execution.run.value;
  if (refusal || run?.error) {
    return <Callout look="error">{refusal || run?.error}</Callout>;
  }
  if (!run) {
    return <p class="muted">Run program builds this with nvcc and runs its main. Each launch can then be stepped.</p>;
  }
  if (run.progress) {
    return <Callout look="note">{progressText(run.progress)}</Callout>;
  }
  if (execution.stale.value) {
    return <Callout look="warning">The program has changed since these results. Run it again.</Callout>;
  }
  return run.result ? <Ending result={run.result} /> : null;
}

function Callout({ look, children }: { look: "ok" | "note" | "warning" | "error"; children: ComponentChildren }) {
  return (
    <div class={`callout ${look}`}>
      <Icon name={look} />
      <div>{children}</div>
    </div>
  );
}

function Ending({ result }: { result: Execution }) {
  const { look, title } = verdictOf(result);
  const error = result.diagnostics.find(({ message }) => message === result.message);
  return (
    <Callout look={look}>
      <strong>{title}</strong>
      {result.status !== "stopped" && result.message && <p>{result.message}</p>}
      {error && <SourcePlace file={error.file} line={error.line} />}
    </Callout>
  );
}

function Results({ run }: { run: Run }) {
  const stale = useStore().program.execution.stale.value;
  return (
    <div class="program-results" data-stale={stale}>
      {run.result && <ProgramFindings result={run.result} />}
      <ProgramOutput run={run} />
      {run.timeline.length > 0 && <ProgramTimeline run={run} />}
    </div>
  );
}
