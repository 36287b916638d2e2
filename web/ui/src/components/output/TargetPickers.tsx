import { isOlder } from "../../model/target";
import { useStore } from "../context";
import { Picker } from "../controls/Picker";

export function TargetPickers() {
  const { source, compiler, toolchain } = useStore();
  const build = compiler.failed.value ? null : compiler.build.value;
  const resolved = !build?.program.target?.ptx && build?.output.target.ptx;

  const sms = toolchain.sms.map(({ name }) => ({ value: name }));
  const versions = [
    { value: "", label: resolved ? `PTX ${resolved} (lowest)` : "PTX (lowest)" },
    ...toolchain.ptxVersions.map((version) => ({
      value: version,
      label: `PTX ${version}`,
      disabled: isOlder(version, source.lowestPtx.value),
    })),
  ];
  const opts = (source.language.value?.opts ?? []).map((opt) => ({
    value: opt,
    label: opt === "llc" ? "llc only" : `-${opt}`,
  }));

  return (
    <div class="pane-tools">
      <Picker label="Architecture" value={source.sm.value} options={sms} onChange={(sm) => source.setTarget({ sm })} />
      <Picker
        label="PTX version"
        title="PTX version: the lowest that works for this code and architecture, unless you pick one"
        value={source.ptxVersion.value}
        options={versions}
        onChange={(ptx) => source.setTarget({ ptx })}
      />
      <Picker label="Optimisation" value={source.opt.value} options={opts} onChange={source.setOpt} />
    </div>
  );
}
