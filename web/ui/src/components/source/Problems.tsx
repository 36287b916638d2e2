import type { Diagnostic } from "../../api/types";
import { placeName } from "../../model/documentFiles";
import { describeTarget } from "../../model/target";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";
import { useFileLabel } from "./useFileLabel";

export function Problems() {
  const diagnostics = useStore().compiler.diagnostics.value;
  if (diagnostics.length === 0) {
    return null;
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
    <ul class="problems" aria-label="Problems" tabIndex={0}>
      {diagnostics.map((diagnostic, index) => (
        <Problem key={index} diagnostic={diagnostic} />
      ))}
    </ul>
  );
}

function Problem({ diagnostic }: { diagnostic: Diagnostic }) {
  const { focus, source, applyFix } = useStore();
  const { severity, file, line, column, ptxLine, message, details, needs, fix } = diagnostic;
  const named = useFileLabel(file);
  // A button goes with its problem, and would take the keyboard's focus along.
  const mendWith = (mend: () => void) => () => {
    focus.jumpTo(line, column, line > 0 ? file : focus.file.value);
    mend();
  };
  return (
    <li class={`problem ${severity}`}>
      <span role="img" aria-label={severity}>
        <Icon name={severity} />
      </span>
      {line > 0 && (
        <button type="button" class="place" title="Go to this place" onClick={() => focus.jumpTo(line, column, file)}>
          {column > 0 ? [named, line, column].filter(Boolean).join(":") : placeName({ file: named, line })}
        </button>
      )}
      {line === 0 && file && <span class="muted">{file}</span>}
      {line === 0 && ptxLine && <span class="muted">PTX line {ptxLine}</span>}
      <div class="problem-message">
        {message}
        {details && (
          <details class="problem-details">
            <summary>Details</summary>
            <pre>{details}</pre>
          </details>
        )}
      </div>
      {needs && !fix?.patch.target && !source.isPtx.value && (
        <Button label={`Use ${describeTarget(needs)}`} onClick={mendWith(() => source.raiseTarget(needs))} />
      )}
      {fix && <Button label={fix.label} onClick={mendWith(() => applyFix(fix.patch))} />}
    </li>
  );
}
