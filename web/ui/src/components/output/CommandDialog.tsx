import { useSignal } from "@preact/signals";
import { copyText } from "../../commands";
import { download, downloadFiles } from "../../download";
import { mainName } from "../../model/documentFiles";
import { usesNvcc } from "../../model/target";
import type { Build } from "../../store/compiler";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";

/** How to get the same PTX at a shell, with the file that the first command reads. */
export function CommandDialog({ build, onClose }: { build: Build; onClose(): void }) {
  const outcome = useSignal("");
  const { commands = [], ir, llvm } = build.output;
  const script = commands.join("\n");
  const isNvcc = usesNvcc(build.program);
  const hasFiles = !!build.program.files?.length;
  const input = isNvcc ? mainName(build.program) : / (source\.\w+) /.exec(script)?.[1];
  const readsSource = !!input || hasFiles;

  async function copy() {
    outcome.value = (await copyText(script))
      ? "Copied"
      : "The browser refused the clipboard. Select the text and copy it.";
  }

  return (
    <Dialog title="Command line" size="narrow" onClose={onClose}>
      {() => (
        <>
          <p>
            With {isNvcc ? "the CUDA toolkit" : `LLVM ${llvm}`},{" "}
            {commands.length > 1 ? "these commands write" : "this command writes"} the PTX.
            {!readsSource && " The playground prepared the IR for llc, so it starts from that."}
            {build.program.language === "cuda" &&
              readsSource &&
              !isNvcc &&
              " clang needs a CUDA toolkit, whose headers may give other code. For exactly this PTX, run llc alone on the playground's IR."}
          </p>
          <pre class="command-line">{script}</pre>
          <div class="dialog-actions">
            <Button label="Copy" icon="copy" look="primary" onClick={copy} />
            {hasFiles && <Button label="All files" icon="download" onClick={() => downloadFiles(build.program)} />}
            {input && <Button label={input} icon="download" onClick={() => download(input, build.program.source)} />}
            {ir && <Button label="final.ll" icon="download" onClick={() => download("final.ll", ir)} />}
            <span class="muted" role="status">
              {outcome}
            </span>
          </div>
        </>
      )}
    </Dialog>
  );
}
