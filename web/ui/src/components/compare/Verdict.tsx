import type { CounterExample, Equivalence } from "../../api/types";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";

const VERDICTS = {
  same: { icon: "ok", title: "Same." },
  differs: { icon: "error", title: "Different." },
  undecided: { icon: "warning", title: "Undecided." },
} as const;

export function Verdict({ disabled }: { disabled: boolean }) {
  const { compare, form } = useStore();
  const check = compare.check.value;
  const running = !!check && !check.report && !check.error;
  const invitation = form.valid.value
    ? "Runs both sides on edge values and 100,000 random inputs."
    : "Correct the marked arguments in the debugger first.";

  return (
    <section class="verdict" aria-label="Equivalence" aria-busy={running} data-verdict={check?.report?.verdict}>
      <div class="verdict-head">
        <Button label="Check equivalence" look="primary" disabled={disabled || running} onClick={compare.runCheck} />
        <p role="status">
          {check?.report ? <Summary report={check.report} /> : running ? "Running both sides…" : !check && invitation}
          {check?.error && <span class="verdict-error">Not checked: {check.error}</span>}
        </p>
      </div>
      {check?.report?.example && <Example example={check.report.example} />}
      {!!check?.report?.notes.length && (
        <ul class="verdict-notes">
          {check.report.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Summary({ report }: { report: Equivalence }) {
  const { icon, title } = VERDICTS[report.verdict];
  return (
    <>
      <strong>
        <Icon name={icon} /> {title}
      </strong>{" "}
      {report.summary}
    </>
  );
}

function Example({ example }: { example: CounterExample }) {
  const { compare } = useStore();
  return (
    <>
      <ul class="verdict-inputs" aria-label="Input">
        {example.inputs.map((input) => (
          <li key={input}>{input}</li>
        ))}
      </ul>
      <ul class="verdict-runs" aria-label="Outcomes">
        {example.runs.map(({ label, outcome }, side) => (
          <li key={label}>
            <p>
              <span class="verdict-place">
                {example.place} on {label}
              </span>
              <code>{outcome}</code>
            </p>
            <Button
              label={`Step ${label}`}
              icon="step"
              title="Open this input in the debugger"
              onClick={() => compare.step(side)}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
