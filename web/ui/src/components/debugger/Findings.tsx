import type { MachineState } from "../../api/debug";
import type { Finding } from "../../api/types";
import { type Position, placeName } from "../../model/documentFiles";
import { isNext } from "../../model/place";
import { formatCount, plural } from "../../model/text";
import { useStore } from "../context";
import { Icon } from "../controls/Icon";
import { useFileLabel } from "../source/useFileLabel";
import { Section } from "./Section";

const TITLES: Record<string, string> = {
  race: "Race",
  uninitialized: "Uninitialised value",
  sync: "Misuse of .sync or a barrier",
  "out-of-bounds": "Out of bounds",
  misaligned: "Misaligned access",
  trap: "Trap",
  deadlock: "Deadlock",
  api: "A call of the CUDA runtime",
  "host-access": "A bad access by host code",
  unsynchronized: "Nothing waited",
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
  const { count, message, file, line, ptxLine, otherFile, otherLine = 0, otherPtxLine, step } = finding;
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
            <Place file={file} line={line} ptxLine={ptxLine} />
            {otherPtxLine && otherPtxLine !== ptxLine && (
              <>
                {" and "}
                <Place file={otherFile} line={otherLine} ptxLine={otherPtxLine} />
              </>
            )}
          </>
        )}
      </div>
    </li>
  );
}

export function SourcePlace({ file, line }: Position) {
  const { focus } = useStore();
  const named = useFileLabel(file);
  return line > 0 ? (
    <button type="button" class="place" onClick={() => focus.jumpTo(line, 0, file)}>
      {placeName({ file: named, line })}
    </button>
  ) : null;
}

export function Place({ file, line, ptxLine }: Position & { ptxLine: number }) {
  const { source } = useStore();
  return (
    <>
      <SourcePlace file={file} line={line} />{" "}
      {ptxLine > 0 && !source.isPtx.value && <span class="muted">PTX line {ptxLine}</span>}
    </>
  );
}
