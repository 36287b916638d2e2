import type { MachineState } from "../../api/debug";
import type { Finding } from "../../api/types";
import { isNext } from "../../model/place";
import { formatCount, plural } from "../../model/text";
import { useStore } from "../context";
import { Icon } from "../controls/Icon";
import { Section } from "./Section";

const TITLES: Record<string, string> = {
  race: "Race",
  uninitialized: "Uninitialised value",
  sync: "Misuse of .sync or a barrier",
  "out-of-bounds": "Out of bounds",
  misaligned: "Misaligned access",
};

export function titleOf({ kind }: Finding): string {
  return TITLES[kind] ?? kind;
}

/** Everything found as far as the run has been explored, except what the result already tells as its fault. */
export function Findings({ state }: { state: MachineState }) {
  const findings = state.findings.filter(({ message }) => message !== state.result?.message);
  if (findings.length === 0) {
    return null;
  }
  return (
    <Section title="Found by the checks" aside={<span class="muted">{plural(findings.length, "finding")}</span>}>
      <ul class="findings" aria-label="Findings">
        {findings.map((finding) => {
          const current = isNext(finding, state);
          const near = current || finding.step === state.step;
          return (
            <FindingItem key={finding.message} finding={finding} current={current} brief={!near && !state.result} />
          );
        })}
      </ul>
    </Section>
  );
}

interface FindingProps {
  finding: Finding;
  current: boolean;
  /** One line, which leaves the room to the registers while the run is elsewhere. */
  brief: boolean;
}

function FindingItem({ finding, current, brief }: FindingProps) {
  const { debug } = useStore();
  const { count, message, line, ptxLine, otherLine = 0, otherPtxLine, step } = finding;
  return (
    <li class="callout warning" aria-current={current && "step"} title={brief ? message : undefined}>
      <Icon name="warning" />
      <div>
        <div class="finding-heading">
          <span>
            <strong>{titleOf(finding)}</strong>
            {count > 1 && <span class="muted"> {formatCount(count)} times</span>}
          </span>
          <button type="button" class="place" onClick={() => debug.visit(finding)}>
            {current ? "Happens next" : `Go to step ${formatCount(Math.max(0, step - 1))}`}
          </button>
        </div>
        {!brief && (
          <>
            <p>{message}</p>
            <Place line={line} ptxLine={ptxLine} />
            {otherPtxLine && otherPtxLine !== ptxLine && (
              <>
                {" and "}
                <Place line={otherLine} ptxLine={otherPtxLine} />
              </>
            )}
          </>
        )}
      </div>
    </li>
  );
}

export function Place({ line, ptxLine }: { line: number; ptxLine: number }) {
  const { focus, source } = useStore();
  return (
    <>
      {line > 0 && (
        <button type="button" class="place" onClick={() => focus.jumpTo(line)}>
          line {line}
        </button>
      )}{" "}
      {ptxLine > 0 && !source.isPtx.value && <span class="muted">PTX line {ptxLine}</span>}
    </>
  );
}
