import type { Variable } from "../../api/types";
import { defaultField } from "../../model/fields";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { ArgumentRow } from "./ArgumentRow";
import { SourcePlace } from "./Findings";

/** Folded away, unless a variable has a value or needs one. */
export function VariableFields() {
  const { variables } = useStore().form;
  const rows = variables.rows.value;
  if (rows.length === 0) {
    return null;
  }
  return (
    <details class="variables" open={rows.some(({ variable, field }) => field || variable.hostLine)}>
      <summary>Variables</summary>
      <div class="arguments">
        {rows.map(({ variable, field, parsed }) =>
          field ? (
            <ArgumentRow
              key={variable.name}
              name={variable.name}
              param={variable}
              field={field}
              error={parsed?.error}
              onChange={(changed) => variables.set(variable.name, changed)}
            >
              <button type="button" class="place unset" onClick={() => variables.set(variable.name, undefined)}>
                Leave {variable.name} as declared
              </button>
            </ArgumentRow>
          ) : (
            <Unset key={variable.name} variable={variable} />
          ),
        )}
      </div>
    </details>
  );
}

function Unset({ variable }: { variable: Variable }) {
  const { variables } = useStore().form;
  const { name, sourceType, hostFile, hostLine } = variable;
  return (
    <div class="argument">
      <span class="argument-name">
        <span class="syntax-type">{sourceType}</span> {name}
      </span>
      <div class="argument-value fixed">
        <span class="muted">As declared</span>
        <Button label={`Set ${name}`} onClick={() => variables.set(name, defaultField(variable))} />
      </div>
      {hostLine && (
        <p class="field-warning">
          Host code sets {name} at <SourcePlace file={hostFile} line={hostLine} />, which this launch leaves out. Set it
          here, or use Run program.
        </p>
      )}
    </div>
  );
}
