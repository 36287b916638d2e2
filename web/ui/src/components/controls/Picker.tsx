export interface Option {
  value: string;
  label?: string;
  disabled?: boolean;
}

interface PickerProps {
  label: string;
  title?: string;
  value: string;
  options: Option[];
  onChange(value: string): void;
}

export function Picker({ label, title = label, value, options, onChange }: PickerProps) {
  // A link may name a value that this server does not offer. The picker must not show another in its place.
  const shown = options.some((option) => option.value === value) ? options : [{ value }, ...options];
  return (
    <select
      class="picker"
      aria-label={label}
      title={title}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {shown.map((option: Option) => (
        <option key={option.value} value={option.value} disabled={option.disabled}>
          {option.label ?? option.value}
        </option>
      ))}
    </select>
  );
}
