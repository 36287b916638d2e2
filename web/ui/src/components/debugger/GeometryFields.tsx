import type { Geometry } from "../../model/geometry";
import { useStore } from "../context";
import { FieldError, TextInput } from "./TextInput";

const PARTS: { part: keyof Geometry; label: string }[] = [
  { part: "grid", label: "Grid" },
  { part: "block", label: "Block" },
  { part: "sharedBytes", label: "Shared bytes" },
];

export function GeometryFields() {
  const { form } = useStore();
  const shape = form.shape.value;
  if (!shape) {
    return null;
  }
  return (
    <div class="geometry">
      {PARTS.map(({ part, label }) => (
        <div key={part}>
          <label for={part}>{label}</label>
          <TextInput
            id={part}
            value={shape.text[part]}
            errorId={shape[part].error && `${part}-error`}
            onInput={(text) => form.setGeometry({ [part]: text })}
          />
        </div>
      ))}
      {PARTS.map(({ part, label }) => (
        <FieldError key={label} id={`${part}-error`} error={shape[part].error && `${label}: ${shape[part].error}`} />
      ))}
    </div>
  );
}
