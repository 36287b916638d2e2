import { useSignal, useSignalEffect } from "@preact/signals";
import { copyText } from "../../commands";
import { download } from "../../download";
import { describeTarget } from "../../model/target";
import { CompareButton } from "../compare/CompareButton";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";
import { Tabs } from "../controls/Tabs";
import { IrView, PtxView } from "./OutputEditor";
import { AssemblyView, CommandDialog } from "./parts";
import { TargetPickers } from "./TargetPickers";

type Output = "ptx" | "ir" | "ptxas";

const TABS: { id: Output; label: string }[] = [
  { id: "ptx", label: "PTX" },
  { id: "ir", label: "IR" },
  { id: "ptxas", label: "ptxas" },
];

export function OutputPane() {
  const { source, compiler, debug, toolchain } = useStore();
  const chosen = useSignal<Output>("ptx");
  // IR that goes straight to the back end is the source itself, unless it had to be rewritten.
  const hasIr = source.languageId.value !== "llvm" || source.opt.value !== "llc" || !!compiler.build.value?.output.ir;
  const offered = { ptx: true, ir: hasIr, ptxas: !!toolchain.ptxas };
  const output = offered[chosen.value] ? chosen.value : "ptx";

  useSignalEffect(() => {
    if (debug.state.value?.stopped === "step") {
      chosen.value = "ptx";
    }
  });

  return (
    <section class="pane output-pane" aria-label="Compiler output">
      <div class="pane-header">
        <Tabs
          label="Output"
          panelId="output"
          tabs={TABS.filter(({ id }) => offered[id])}
          selected={output}
          onSelect={(id) => {
            chosen.value = id;
          }}
        />
        <TargetPickers />
      </div>
      <div
        id="output"
        class={compiler.pending.value ? "output pending" : "output"}
        role="tabpanel"
        aria-label={output.toUpperCase()}
        aria-busy={compiler.pending.value}
        data-stale={compiler.failed.value}
      >
        {output === "ptx" && <PtxView />}
        {output === "ir" && <IrView />}
        {output === "ptxas" && <AssemblyView />}
      </div>
      <OutputFooter output={output === "ir" ? "ir" : "ptx"} />
    </section>
  );
}

function OutputFooter({ output }: { output: "ptx" | "ir" }) {
  const { compiler, notices, editPtx } = useStore();
  const build = compiler.build.value;
  const commandsShown = useSignal(false);
  const showCommands = (shown: boolean) => () => {
    commandsShown.value = shown;
  };
  const text = build?.output[output] ?? "";
  const fileName = output === "ir" ? "final.ll" : "output.ptx";

  async function copy() {
    if (await copyText(text)) {
      notices.inform(`${output.toUpperCase()} copied`);
    } else {
      notices.warn("The browser refused the clipboard. Select the text and copy it.");
    }
  }

  return (
    <div class="pane-footer">
      <CompileStatus />
      <div class="pane-tools">
        <CompareButton />
        <Button label="Copy" icon="copy" look="icon" disabled={!build} onClick={copy} />
        <Button
          label="Download"
          icon="download"
          look="icon"
          title={`Download ${fileName}`}
          disabled={!build}
          onClick={() => download(fileName, text)}
        />
        <Button
          label="Command line"
          icon="terminal"
          look="icon"
          disabled={!build?.output.commands}
          onClick={showCommands(true)}
        />
        <Button
          label="Edit PTX"
          icon="edit"
          look="icon"
          title="Edit PTX: open it as the source"
          disabled={!build}
          onClick={editPtx}
        />
      </div>
      {build && commandsShown.value && <CommandDialog build={build} onClose={showCommands(false)} />}
    </div>
  );
}

function CompileStatus() {
  const { compiler } = useStore();
  const build = compiler.build.value;
  if (compiler.failed.value) {
    return (
      <span class="compile-status failed" role="status">
        <Icon name="error" />
        {build ? "Not compiled: last good output" : "Not compiled"}
      </span>
    );
  }
  return (
    <span class="compile-status" role="status">
      {build && <Icon name="ok" />}
      {build ? `Compiled for ${describeTarget(build.output.target)}` : "Compiling…"}
    </span>
  );
}
