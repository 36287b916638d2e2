import { useStore } from "../context";

export function KeepCallsSwitch() {
  const { source, compiler } = useStore();
  const isBare = !!compiler.build.value?.output.entry;
  const title = isBare
    ? "Always on for statements with no function around them"
    : "Stop LLVM from folding or dropping calls to builtins and intrinsics";
  return (
    <label class="switch" title={title}>
      <input
        type="checkbox"
        checked={isBare || source.keepCalls.value}
        disabled={isBare}
        onChange={(event) => source.setKeepCalls(event.currentTarget.checked)}
      />
      Keep calls
    </label>
  );
}
