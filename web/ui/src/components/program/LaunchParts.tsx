// What the debugger shows of a program's launch, in the place of the form.

import { formatExtents, progressText } from "../../model/program";
import { formatCount } from "../../model/text";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { SourcePlace } from "../debugger/Findings";
import { Section } from "../debugger/Section";
import { useOwedFocus } from "./useOwedFocus";

export function LaunchBar() {
  const { program } = useStore();
  const number = program.launch.value;
  const count = program.result.value?.launches.length || program.opened.value?.launchCount;
  return (
    <nav class="program-bar" aria-label="Launches" ref={useOwedFocus<HTMLElement>("button")}>
      <Button label="Back to the program" icon="previous" look="quiet" onClick={program.show} />
      <span class="launch-number" aria-live="polite">
        Launch {formatCount(number)}
        {count && ` of ${formatCount(count)}`}
      </span>
      <Button
        label="Previous launch"
        icon="previous"
        look="icon"
        disabled={number === 1}
        onClick={() => program.open(number - 1)}
      />
      <Button
        label="Next launch"
        icon="chevron"
        look="icon"
        disabled={!!count && number >= count}
        onClick={() => program.open(number + 1)}
      />
    </nav>
  );
}

export function LaunchSummary() {
  const { program, debug } = useStore();
  const launch = program.opened.value?.launch;
  if (launch?.number !== program.launch.value) {
    return debug.error.value ? null : (
      <p class="hint" role="status">
        {debug.phase.value ? progressText(debug.phase.value) : "Opening the launch…"}
      </p>
    );
  }
  const shape = [formatExtents(launch.grid), formatExtents(launch.block), launch.sharedBytes].filter(Boolean);
  return (
    <Section title="Launch" class="launch" aside={<SourcePlace file={launch.file} line={launch.line} />}>
      <code class="launch-call">{`${launch.kernel}<<<${shape.join(", ")}>>>`}</code>
      <dl class="passed">
        {launch.args.map(({ name, value }, index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p class="proposal muted">The PTX is nvcc's, and the memory is as the program left it before this launch.</p>
    </Section>
  );
}
