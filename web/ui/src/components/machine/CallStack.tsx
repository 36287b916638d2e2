import type { Frame } from "../../api/debug";
import { Place } from "../debugger/Findings";

export function CallStack({ frames }: { frames: Frame[] }) {
  if (frames.length === 0) {
    return <p class="hint">This thread has exited.</p>;
  }
  return (
    <ol class="call-stack" aria-label="Call stack, innermost first">
      {frames.map(({ function: name, sourceName, file, line, ptxLine }, depth) => (
        <li key={depth}>
          <span class="muted">{depth === 0 ? "in" : "called by"}</span>
          <code title={name}>{sourceName}</code>
          <span>
            <Place file={file} line={line} ptxLine={ptxLine} />
          </span>
        </li>
      ))}
    </ol>
  );
}
