import type { MachineState, Register } from "../../api/debug";
import { nthAt, textOf } from "../../model/registers";
import { useStore } from "../context";
import { memo } from "../controls/memo";
import { CommonFormat, Inspector, ReadingButton } from "./Reading";
import { RegisterName } from "./RegisterName";
import { useRows } from "./useRows";

export function Registers({ state }: { state: MachineState }) {
  const { scroller, onScroll, from, to, gaps } = useRows(state);
  const { registers } = state;
  return (
    <>
      <div class="register-scroller" ref={scroller} onScroll={onScroll}>
        <table class="registers" aria-label="Registers" aria-rowcount={registers.length + 1}>
          <thead>
            <tr>
              <th scope="col">Name</th>
              <th scope="col" class="register-hex">
                Hex
              </th>
              <th scope="col">Type</th>
              <th scope="col" aria-label="Value">
                <CommonFormat />
              </th>
            </tr>
          </thead>
          <tbody style={gaps}>
            {registers.slice(from, to).map((register, offset) => (
              // Nested scopes may declare one name twice.
              <RegisterRow
                key={from + offset}
                register={register}
                position={from + offset}
                nth={nthAt(registers, from + offset)}
              />
            ))}
          </tbody>
        </table>
        {registers.length === 0 && <p class="hint">No registers here.</p>}
      </div>
      <Inspector registers={registers} />
    </>
  );
}

interface RegisterRowProps {
  register: Register;
  position: number;
  nth: number;
}

const RegisterRow = memo(({ register, position, nth }: RegisterRowProps) => {
  const { debug, readings } = useStore();
  const { name, hex, written, justRead, justWritten } = register;
  const text = written ? textOf(register, readings.formatOf(register)) : "";
  return (
    <tr data-register={name} data-read={justRead} data-written={justWritten} aria-rowindex={position + 2}>
      <th scope="row">
        <RegisterName register={register} nth={nth} />
      </th>
      {written ? (
        <>
          <td class="register-hex" title={hex}>
            {hex}
          </td>
          <td>
            <ReadingButton register={register} nth={nth} />
          </td>
          <td class="register-value" style={{ "--length": text.length || 1 }}>
            <button
              type="button"
              class="bare"
              tabIndex={-1}
              title="Go to the instruction that wrote this"
              onClick={() => debug.findRegisterWriter({ name, nth })}
            >
              {text}
            </button>
          </td>
        </>
      ) : (
        <td class="register-unwritten" colSpan={3}>
          not written yet
        </td>
      )}
    </tr>
  );
});
