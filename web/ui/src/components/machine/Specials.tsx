import type { MachineState } from "../../api/debug";

export function Specials({ specials }: Pick<MachineState, "specials">) {
  if (specials.length === 0) {
    return <p class="hint">No special registers here.</p>;
  }
  return (
    <dl class="specials" aria-label="Special registers">
      {specials.map(({ name, hex, text }) => (
        <div key={name} data-special={name}>
          <dt>{name}</dt>
          <dd title={hex}>{name.includes("mask") ? hex : text}</dd>
        </div>
      ))}
    </dl>
  );
}
