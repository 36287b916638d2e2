import { useState } from "preact/hooks";
import { clamp } from "../../model/ranges";

interface NumberInputProps {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange(value: number): void;
}

/** A whole number within bounds. What is half typed stays in the box until the focus leaves. */
export function NumberInput({ label, value, min, max, onChange }: NumberInputProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <label class="number-input">
      {label}
      <input
        class="text-input"
        type="number"
        min={min}
        max={max}
        value={typed ?? value}
        onBlur={() => setTyped(undefined)}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          if (Number.isInteger(currentTarget.valueAsNumber)) {
            onChange(clamp(currentTarget.valueAsNumber, min, max));
          }
        }}
      />
    </label>
  );
}
