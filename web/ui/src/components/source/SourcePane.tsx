import { CompareButton } from "../compare/CompareButton";
import { useStore } from "../context";
import { Picker } from "../controls/Picker";
import { ExampleNote } from "./ExampleNote";
import { KeepCallsSwitch } from "./KeepCallsSwitch";
import { Problems } from "./Problems";
import { SourceEditor } from "./SourceEditor";

export function SourcePane() {
  const { source, toolchain, generation, chooseLanguage } = useStore();
  const languages = toolchain.languages.map(({ id, name, available }) => ({
    value: id,
    label: available ? name : `${name} (needs LLVM)`,
    disabled: !available,
  }));

  return (
    <section class="pane source-pane" aria-label="Source pane">
      <div class="pane-header">
        <h2>Source</h2>
        <div class="pane-tools">
          {source.isPtx.value ? <CompareButton /> : <KeepCallsSwitch />}
          <Picker label="Language" value={source.languageId.value} options={languages} onChange={chooseLanguage} />
        </div>
      </div>
      <SourceEditor key={generation.value} />
      <Problems />
      <ExampleNote />
    </section>
  );
}
