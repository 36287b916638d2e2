import type { MachineState } from "../../api/debug";
import type { Finding } from "../../api/types";
import { isNext } from "../../model/place";
import { formatCount, plural } from "../../model/text";
import { useStore } from "../context";
import { Icon } from "../controls/Icon";
import { Section } from "./Section";

const TITLES: Record<string, string> = {
  race: "Race in shared memory",
  uninitialized: "Uninitialised value",
  sync: "Misuse of .sync or a barrier",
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
        {findings.map((finding) => (
          <FindingItem key={finding.message} finding={finding} current={isNext(finding, state)} />
        ))}
      </ul>
    </Section>
  );
}

function FindingItem({ finding, current }: { finding: Finding; current: boolean }) {
  const { debug } = useStore();
  return (
    <li class="callout warning" aria-current={current && "step"}>
      <Icon name="warning" />
      <div>
        <strong>{titleOf(finding)}</strong>
        {finding.count > 1 && <span class="muted"> {formatCount(finding.count)} times</span>}
        <p>{finding.message}</p>
        <div class="finding-places">
          <span>
            <Place line={finding.line} ptxLine={finding.ptxLine} />
            {finding.otherPtxLine && finding.otherPtxLine !== finding.ptxLine && (
              <>
                {" and "}
                <Place line={finding.otherLine ?? 0} ptxLine={finding.otherPtxLine} />
              </>
            )}
          </span>
          <button type="button" class="place visit" onClick={() => debug.visit(finding)}>
            {current ? "Happens next" : `Go to step ${formatCount(Math.max(0, finding.step - 1))}`}
          </button>
        </div>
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
