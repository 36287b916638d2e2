import { useUndo } from "./useUndo";

interface TextInputProps {
  id: string;
  value: string;
  label?: string;
  /** The id of the message that says what is wrong with the value, if something is. */
  errorId?: string;
  /** Keeps the line breaks of what is pasted, which a one-line input would drop. */
  multiline?: boolean;
  /** Tells apart the things that one field shows in turn, so that undoing does not mix them. */
  subject?: string;
  onInput(value: string): void;
}

export function TextInput({ id, value, label, errorId, multiline, subject = "", onInput }: TextInputProps) {
  const common = {
    id,
    class: "text-input",
    value,
    "aria-label": label,
    "aria-invalid": errorId !== undefined,
    "aria-describedby": errorId,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    ...useUndo(subject, value, onInput),
  } as const;
  return multiline ? <textarea {...common} rows={1} wrap="off" /> : <input {...common} type="text" />;
}

export function FieldError({ id, error }: { id: string; error: string | undefined }) {
  return error ? (
    <p id={id} class="field-error" role="alert">
      {error}
    </p>
  ) : null;
}
