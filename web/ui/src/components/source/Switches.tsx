import { useStore } from "../context";

interface SwitchProps {
  label: string;
  title: string;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ label, title, checked, disabled, onChange }: SwitchProps) {
  return (
    <label class="switch" title={title}>
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** The choices about how a source is compiled. */
export function CompileSwitches() {
  const { source, compiler } = useStore();
  const isBare = !!compiler.build.value?.output.entry;
  return (
    <>
      {source.languageId.value === "cuda" && (
        <Switch
          label="Fast maths"
          title="As nvcc's -use_fast_math: flush to zero, and approximate division, roots and functions"
          checked={source.fastMath.value}
          onChange={source.setFastMath}
        />
      )}
      {!source.isNvcc.value && (
        <Switch
          label="Keep calls"
          title={
            isBare
              ? "Always on for statements with no function around them"
              : "Stop LLVM from folding or dropping calls to builtins and intrinsics"
          }
          checked={isBare || source.keepCalls.value}
          disabled={isBare}
          onChange={source.setKeepCalls}
        />
      )}
    </>
  );
}
