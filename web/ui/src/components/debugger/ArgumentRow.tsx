import { useId } from "preact/hooks";
import type { Param } from "../../api/types";
import {
  blankField,
  defaultField,
  type Field,
  type Form,
  isBuffer,
  scalarTypes,
  type TextField,
  takesBuffer,
} from "../../model/fields";
import { NUMBER_TYPES } from "../../model/numbers";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";
import { FieldError, TextInput } from "./TextInput";

const FILLS: { value: Form; label: string }[] = [
  { value: "values", label: "list" },
  { value: "zeros", label: "zeros ×" },
  { value: "raw", label: "hex" },
];

interface RowProps<F extends Field> {
  name: string;
  param: Param;
  field: F;
  onChange(field: Field): void;
}

export function ArgumentRow({ name, param, field, error, onChange }: RowProps<Field> & { error?: string }) {
  const id = useId();
  const errorId = `${id}-error`;
  return (
    <div class="argument">
      <label class="argument-name" for={id} title={`${param.sourceType} ${name}`}>
        <span class="syntax-type">{param.sourceType}</span> {name}
      </label>
      {field.form === "fixed" ? (
        <div class="argument-value fixed">
          <span class="muted">{field.argument.surface ? "Surface" : "Value"} as saved</span>
          <Button label="Replace" onClick={() => onChange(defaultField(param))} />
        </div>
      ) : (
        <>
          <TypePicker name={name} param={param} field={field} onChange={onChange} />
          <div class="argument-value" data-form={field.form}>
            {isBuffer(field.form) && <FillPicker name={name} param={param} field={field} onChange={onChange} />}
            <TextInput
              id={id}
              label={`Value of ${name}`}
              value={field.text}
              errorId={error && errorId}
              onInput={(text) => onChange({ ...field, text })}
            />
          </div>
        </>
      )}
      <FieldError id={errorId} error={error} />
    </div>
  );
}

/** PTX declares only widths, and an LLVM pointer has no element type, so the user has the last word on types. */
function TypePicker({ name, param, field, onChange }: RowProps<TextField>) {
  const buffers = takesBuffer(param) ? NUMBER_TYPES.map((type) => `${type}[]`) : [];
  const options = [...scalarTypes(param), ...buffers, "bytes"].map((value) => ({ value }));

  function choose(choice: string) {
    const type = choice.replace("[]", "");
    const bufferForm = isBuffer(field.form) ? field.form : "zeros";
    const valueForm = type === "bytes" ? "bytes" : "scalar";
    const form = choice.endsWith("[]") ? bufferForm : valueForm;
    onChange(form === field.form ? { ...field, type } : blankField(form, type, param));
  }

  const value = isBuffer(field.form) ? `${field.type}[]` : field.type;
  return <Picker label={`Type of ${name}`} value={value} options={options} onChange={choose} />;
}

function FillPicker({ name, param, field, onChange }: RowProps<TextField>) {
  return (
    <Picker
      label={`Contents of ${name}`}
      value={field.form}
      options={FILLS}
      onChange={(form) => onChange(blankField(form as Form, field.type, param))}
    />
  );
}
