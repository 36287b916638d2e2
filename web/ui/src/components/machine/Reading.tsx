// The controls that choose how registers are read.

import type { Register } from "../../api/debug";
import { FORMATS, formatsFor } from "../../model/formats";
import { inspectedType, readingOf, widthOfRegister } from "../../model/registers";
import { BitInspector } from "../bits/BitInspector";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";

function optionsOf(formats: readonly string[], prefix: string) {
  return [
    { value: "", label: `${prefix} written` },
    ...formats.map((value) => ({ value, label: `${prefix} ${value}` })),
  ];
}

export function CommonFormat() {
  const { readings } = useStore();
  return (
    <Picker
      label="Read all registers"
      value={readings.common.value}
      options={optionsOf(FORMATS, "All as")}
      onChange={readings.readAllAs}
    />
  );
}

export function ReadingButton({ register, nth }: { register: Register; nth: number }) {
  const { readings } = useStore();
  const reading = readingOf(register, readings.formatOf(register));
  const id = { name: register.name, nth };
  return (
    <button
      type="button"
      class="bare reading"
      aria-label={`${reading}: inspect ${register.name}`}
      aria-pressed={readings.isInspected(id)}
      title="See its bits, or read it as another type"
      onClick={() => readings.inspect(id)}
    >
      {reading}
    </button>
  );
}

/** The bits of the register that was picked, in the selected thread. */
export function Inspector({ registers }: { registers: Register[] }) {
  const { readings } = useStore();
  const id = readings.inspected.value;
  const register = id && registers.filter(({ name }) => name === id.name)[id.nth];
  if (!register) {
    return null;
  }
  const { name, hex, written } = register;
  const format = readings.formatOf(register);
  return (
    <section class="register-inspector" aria-label={`Bits of ${name}`}>
      <div class="register-inspector-header">
        <code>{name}</code>
        <Picker
          label={`Read ${name}`}
          value={format}
          options={optionsOf(register.declared === "pred" ? [] : formatsFor(widthOfRegister(register)), "As")}
          onChange={(chosen) => readings.readAs(name, chosen)}
        />
        <Button label="Close the bits" icon="close" look="icon" onClick={() => readings.inspect(null)} />
      </div>
      {written ? (
        <BitInspector type={inspectedType(register, format)} hex={hex} />
      ) : (
        <p class="muted">Not written yet.</p>
      )}
    </section>
  );
}
