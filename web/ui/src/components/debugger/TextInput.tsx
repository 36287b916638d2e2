interface TextInputProps {
  id: string;
  value: string;
  label?: string;
  /** The id of the message that says what is wrong with the value, if something is. */
  errorId?: string;
  onInput(value: string): void;
}

export function TextInput({ id, value, label, errorId, onInput }: TextInputProps) {
  return (
    <input
      id={id}
      class="text-input"
      type="text"
      value={value}
      aria-label={label}
      aria-invalid={errorId !== undefined}
      aria-describedby={errorId}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

export function FieldError({ id, error }: { id: string; error: string | undefined }) {
  return error ? (
    <p id={id} class="field-error" role="alert">
      {error}
    </p>
  ) : null;
}
