import { useState } from "preact/hooks";
import type { TextField } from "../../model/fields";
import { toHex } from "../../model/layouts";
import { plainNumber, splitList } from "../../model/lists";
import { bitsOf, parseNumber, spellNumber } from "../../model/numbers";
import { NumberInput } from "../memory/NumberInput";
import { BitInspector } from "./BitInspector";

interface ArgumentBitsProps {
  name: string;
  field: TextField;
  onChange(text: string): void;
}

/** The bits that a typed value becomes, or one element of a typed list. */
export function ArgumentBits({ name, field: { form, type, text }, onChange }: ArgumentBitsProps) {
  const [chosen, choose] = useState(0);
  const values = form === "scalar" ? [text] : splitList(text);
  const index = Math.min(chosen, values.length - 1);
  const typed = plainNumber(type, values[index] ?? "");
  const bits = parseNumber(type, typed);
  return (
    <fieldset class="argument-bits" aria-label={`Bit inspector of ${name}`}>
      {form !== "scalar" && (
        <NumberInput label="Element" value={index} min={0} max={values.length - 1} onChange={choose} />
      )}
      {bits === undefined ? (
        <p class="muted">The bits show once the value is valid.</p>
      ) : (
        <BitInspector
          type={type}
          hex={toHex(bits, bitsOf(type))}
          onChange={(hex) => onChange(values.with(index, spellNumber(type, hex, typed)).join(", "))}
        />
      )}
    </fieldset>
  );
}
