import { useLayoutEffect, useRef } from "preact/hooks";
import type { MachineState, Register } from "../../api/debug";
import { useStore } from "../context";
import { Section } from "./Section";

export function Registers({ state }: { state: MachineState }) {
  const { form } = useStore();
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => revealWritten(scroller.current), [state]);

  const legend = (
    <span class="legend">
      <span class="mark read">R</span> just read <span class="mark written">W</span> just written
    </span>
  );
  const { block, index } = state.thread;
  return (
    <Section title="Registers" class="registers" aside={legend}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a table that scrolls must be reachable by keyboard */}
      <div class="register-scroller" tabIndex={0} ref={scroller}>
        <table>
          {form.shape.value && <caption>{`Thread ${index} of block ${block}`}</caption>}
          <thead>
            <tr>
              <th scope="col">Name</th>
              <th scope="col">Hex</th>
              <th scope="col">Type</th>
              <th scope="col">Value</th>
            </tr>
          </thead>
          <tbody>
            {state.registers.map((register, position) => (
              // Nested scopes may declare one name twice.
              <RegisterRow key={position} register={register} />
            ))}
          </tbody>
        </table>
        {state.registers.length === 0 && <p class="hint">No registers here.</p>}
      </div>
    </Section>
  );
}

function RegisterRow({ register }: { register: Register }) {
  const { name, declared, type, hex, text, written, justRead, justWritten } = register;
  return (
    <tr data-register={name} data-read={justRead} data-written={justWritten}>
      <th scope="row" title={`Declared .${declared}`}>
        <span class="register-name">
          {name}
          <span class="marks">
            {justRead && <Mark kind="read" />}
            {justWritten && <Mark kind="written" />}
          </span>
        </span>
      </th>
      {written ? (
        <>
          <td class="register-hex">{hex}</td>
          <td class="register-type">{type}</td>
          <td class="register-value">{text}</td>
        </>
      ) : (
        <td class="register-unwritten" colSpan={3}>
          not written yet
        </td>
      )}
    </tr>
  );
}

function Mark({ kind }: { kind: "read" | "written" }) {
  return (
    <span class={`mark ${kind}`} role="img" aria-label={`just ${kind}`}>
      {kind === "read" ? "R" : "W"}
    </span>
  );
}

/** Scrolls the table alone: scrollIntoView would move a phone's page too. */
function revealWritten(scroller: HTMLElement | null) {
  const row = scroller?.querySelector('[data-written="true"]')?.getBoundingClientRect();
  const frame = scroller?.getBoundingClientRect();
  if (scroller && row && frame && (row.top < frame.top + row.height || row.bottom > frame.bottom)) {
    scroller.scrollTop += row.top - frame.top - frame.height / 2;
  }
}
