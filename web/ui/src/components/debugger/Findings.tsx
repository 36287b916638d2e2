import type { Finding } from "../../api/types";
import { formatCount } from "../../model/text";
import { useStore } from "../context";
import { Icon } from "../controls/Icon";

const TITLES: Record<string, string> = {
  race: "Race in shared memory",
  uninitialized: "Uninitialised value",
  sync: "Misuse of .sync or a barrier",
};

export function Findings({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) {
    return null;
  }
  return (
    <ul class="findings" aria-label="Findings">
      {findings.map((finding) => (
        <li key={finding.message} class="callout warning">
          <Icon name="warning" />
          <div>
            <strong>{TITLES[finding.kind] ?? finding.kind}</strong>
            {finding.count > 1 && <span class="muted"> {formatCount(finding.count)} times</span>}
            <p>{finding.message}</p>
            <Place line={finding.line} ptxLine={finding.ptxLine} />
            {finding.otherPtxLine && finding.otherPtxLine !== finding.ptxLine && (
              <>
                {" and "}
                <Place line={finding.otherLine ?? 0} ptxLine={finding.otherPtxLine} />
              </>
            )}
          </div>
        </li>
      ))}
    </ul>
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
