import { useSignal, useSignalEffect } from "@preact/signals";
import { copyText } from "../../commands";
import { describeTarget } from "../../model/target";
import { CompareButton } from "../compare/CompareButton";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";
import { Tabs } from "../controls/Tabs";
import { IrView, PtxView } from "./OutputEditor";
import { TargetPickers } from "./TargetPickers";

type Output = "ptx" | "ir";

const TABS: { id: Output; label: string }[] = [
  { id: "ptx", label: "PTX" },
  { id: "ir", label: "IR" },
];

export function OutputPane() {
  const { source, compiler, debug } = useStore();
  const chosen = useSignal<Output>("ptx");
  // IR that goes straight to the back end is the source itself, unless it had to be rewritten.
  const hasIr = source.languageId.value !== "llvm" || source.opt.value !== "llc" || !!compiler.build.value?.output.ir;
  const output = hasIr ? chosen.value : "ptx";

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
          tabs={hasIr ? TABS : TABS.slice(0, 1)}
          selected={output}
          onSelect={(id) => {
            chosen.value = id;
          }}
        />
        <TargetPickers />
      </div>
      <div
        id="output"
        class="output"
        role="tabpanel"
        aria-label={output.toUpperCase()}
        aria-busy={compiler.pending.value}
        data-stale={compiler.failed.value}
      >
        {output === "ptx" ? <PtxView /> : <IrView />}
      </div>
      <OutputFooter output={output} />
    </section>
  );
}

function OutputFooter({ output }: { output: Output }) {
  const { compiler, notices, editPtx } = useStore();
  const build = compiler.build.value;

  async function copy() {
    if (await copyText(build?.output[output] ?? "")) {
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
          label="Edit PTX"
          icon="edit"
          look="icon"
          title="Edit PTX: open it as the source"
          disabled={!build}
          onClick={editPtx}
        />
      </div>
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
