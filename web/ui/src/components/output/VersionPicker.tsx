import { useStore } from "../context";
import { Picker } from "../controls/Picker";

interface VersionPickerProps {
  label: string;
  value: string;
  onChange(llvm: string): void;
}

/** Shows nothing where there is no choice. */
export function VersionPicker({ label, value, onChange }: VersionPickerProps) {
  const { llvms } = useStore().toolchain;
  const options = llvms.map(({ id }) => ({ value: id, label: `LLVM ${id}` }));
  const chosen = llvms.find(({ id }) => id === value);
  if (llvms.length < 2) {
    return null;
  }
  return (
    <Picker
      label={label}
      title={chosen && `LLVM ${chosen.version}`}
      value={value}
      options={chosen ? options : [{ value, label: `LLVM ${value} (not installed)` }, ...options]}
      onChange={onChange}
    />
  );
}
