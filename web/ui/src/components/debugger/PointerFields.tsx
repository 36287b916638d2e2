import { useId } from "preact/hooks";
import type { Pointer } from "../../model/pointer";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";
import { TextInput } from "./TextInput";

interface PointerFieldsProps {
  name: string;
  pointer: Pointer;
  /** The other arguments that have a buffer. */
  owners: string[];
  onChange(pointer: Pointer | undefined): void;
}

export function PointerFields({ name, pointer, owners, onChange }: PointerFieldsProps) {
  const id = useId();
  return (
    <div class="recipe-fields pointer-fields">
      <label for={id}>
        points at element
        <TextInput
          id={id}
          label={`${name} points at element`}
          value={pointer.offset}
          onInput={(offset) => onChange({ ...pointer, offset })}
        />
      </label>
      <Picker
        label={`Buffer that ${name} points into`}
        value={pointer.into ?? ""}
        options={[{ value: "", label: "of its own" }, ...owners.map((value) => ({ value, label: `of ${value}` }))]}
        onChange={(into) => onChange({ ...pointer, into: into || undefined })}
      />
      <Button
        label={`Point ${name} at the start of its own buffer`}
        icon="close"
        look="icon"
        onClick={() => onChange(undefined)}
      />
    </div>
  );
}
