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
import { DEFAULT_SHAPE } from "../../model/surface";
import { Button } from "../controls/Button";
import { Picker } from "../controls/Picker";
import { SurfaceFields } from "./SurfaceFields";
import { FieldError, TextInput } from "./TextInput";

const HANDLE_BYTES = 8;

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
          <span class="muted">Value as saved</span>
          <Button label="Replace" onClick={() => onChange(defaultField(param))} />
        </div>
      ) : (
        <>
          <TypePicker name={name} param={param} field={field} onChange={onChange} />
          <div class="argument-value" data-form={field.form}>
            {isBuffer(field.form) && <FillPicker name={name} param={param} field={field} onChange={onChange} />}
            {!(field.surface && field.form === "zeros") && (
              <TextInput
                id={id}
                label={`Value of ${name}`}
                value={field.text}
                errorId={error && errorId}
                onInput={(text) => onChange({ ...field, text })}
              />
            )}
          </div>
          {field.surface && (
            <SurfaceFields name={name} shape={field.surface} onChange={(surface) => onChange({ ...field, surface })} />
          )}
        </>
      )}
      <FieldError id={errorId} error={error} />
    </div>
  );
}

/** PTX declares only widths, and an LLVM pointer has no element type, so the user has the last word on types. */
function TypePicker({ name, param, field, onChange }: RowProps<TextField>) {
  const buffers = takesBuffer(param) ? NUMBER_TYPES.map((type) => `${type}[]`) : [];
  const surfaces = param.size === HANDLE_BYTES ? NUMBER_TYPES.map((type) => `${type} surface`) : [];
  const options = [...scalarTypes(param), ...buffers, ...surfaces, "bytes"].map((value) => ({ value }));

  function choose(choice: string) {
    const type = choice.replace(/\[\]| surface/, "");
    const bufferForm = isBuffer(field.form) ? field.form : "zeros";
    const valueForm = type === "bytes" ? "bytes" : "scalar";
    const form = choice === type ? valueForm : bufferForm;
    const surface = choice.endsWith("surface") ? (field.surface ?? DEFAULT_SHAPE) : undefined;
    onChange({ ...(form === field.form ? field : blankField(form, type, param)), type, surface });
  }

  const suffix = field.surface ? " surface" : "[]";
  const value = isBuffer(field.form) ? field.type + suffix : field.type;
  return <Picker label={`Type of ${name}`} value={value} options={options} onChange={choose} />;
}

function FillPicker({ name, param, field, onChange }: RowProps<TextField>) {
  return (
    <Picker
      label={`Contents of ${name}`}
      value={field.form}
      options={FILLS}
      onChange={(form) => onChange({ ...blankField(form as Form, field.type, param), surface: field.surface })}
    />
  );
}
