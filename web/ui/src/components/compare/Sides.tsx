import type { PtxFunction } from "../../api/types";
import { majorOf, usesNvcc } from "../../model/target";
import type { Compiler } from "../../store/compiler";
import { useStore } from "../context";
import { Picker } from "../controls/Picker";
import { ProgramPickers, TargetPickers } from "../output/TargetPickers";
import { VersionPicker } from "../output/VersionPicker";

function options(functions: PtxFunction[]) {
  const isOverloaded = (name: string) => functions.filter(({ sourceName }) => sourceName === name).length > 1;
  return functions.map(({ name, sourceName }) => ({
    value: name,
    label: isOverloaded(sourceName) ? name : sourceName,
  }));
}

/** The pickers above each listing. */
export function Sides({ second }: { second: Compiler }) {
  const { compare, source, form } = useStore();
  const functions = form.functions.value;
  const entry = form.entry.value?.name ?? "";
  const otherEntry = compare.variant.value?.entry;
  const hasChoice = functions.length > 1 || !!otherEntry;

  return (
    <div class="compare-sides">
      <fieldset class="compare-side" aria-label="First side">
        <span class="side-sign first" aria-hidden="true">
          −
        </span>
        {hasChoice && (
          <Picker label="First function" value={entry} options={options(functions)} onChange={form.choose} />
        )}
        {!source.isPtx.value && !source.isNvcc.value && (
          <VersionPicker label="First side: LLVM version" value={source.llvm.value} onChange={source.setLlvm} />
        )}
        {!source.isPtx.value && <TargetPickers prefix="First side: " />}
      </fieldset>
      <fieldset class="compare-side" aria-label="Second side">
        <span class="side-sign second" aria-hidden="true">
          +
        </span>
        {hasChoice && (
          <Picker
            label="Second function"
            value={otherEntry ?? entry}
            options={options(second.build.value?.output.functions ?? functions)}
            onChange={(name) => compare.change({ entry: name === entry ? undefined : name })}
          />
        )}
        {source.isPtx.value && !hasChoice && "Write a second function with the same signature."}
        {!source.isPtx.value && !usesNvcc(compare.program.value) && (
          <VersionPicker
            label="Second side: LLVM version"
            value={majorOf(compare.program.value.llvm)}
            onChange={(llvm) => compare.change({ llvm })}
          />
        )}
        {!source.isPtx.value && (
          <ProgramPickers
            prefix="Second side: "
            program={compare.program.value}
            compiler={second}
            onTarget={(target) => compare.change({ target })}
            onOpt={(opt) => compare.change({ opt })}
            onCompiler={(compiler) => compare.change({ compiler })}
          />
        )}
      </fieldset>
    </div>
  );
}
