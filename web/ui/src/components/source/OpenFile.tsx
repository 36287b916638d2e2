import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useStore } from "../context";
import { Button } from "../controls/Button";

/** Every browser has this attribute, but Preact's types do not. */
const CHOOSES_FOLDER = { webkitdirectory: true };

/** Opens the files or the folder that are chosen, or dropped anywhere on the page. */
export function OpenFile() {
  const { openFiles, source } = useStore();
  const input = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const dragging = useSignal(false);

  useEffect(() => {
    const listening = new AbortController();
    // Capturing comes ahead of the editor, which would put the file's text into the document.
    const options = { capture: true, signal: listening.signal };
    function onDrag(event: DragEvent) {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        event.stopPropagation();
        dragging.value = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
        if (event.type === "drop") {
          const { files, items } = event.dataTransfer;
          void openFiles(
            [...files],
            [...items].flatMap((item) => item.webkitGetAsEntry() ?? []),
          );
        }
      }
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, onDrag, options);
    }
    return () => listening.abort();
  }, []);

  function onChosen({ currentTarget }: { currentTarget: HTMLInputElement }) {
    void openFiles([...(currentTarget.files ?? [])]);
    // Choosing the same file again must open it again.
    currentTarget.value = "";
  }

  return (
    <span class="open-file">
      <Button
        label="Open file"
        icon="file"
        look="quiet"
        title="Open a .ll, .cu, .hlsl or .ptx file, or a program's files; or drop them on the page"
        onClick={() => input.current?.click()}
      />
      <input ref={input} type="file" multiple hidden onChange={onChosen} />
      {source.languageId.value === "cuda" && (
        <span class="wide-only">
          <Button label="Open folder" icon="folder" look="icon" onClick={() => folderInput.current?.click()} />
          <input ref={folderInput} type="file" hidden onChange={onChosen} {...CHOOSES_FOLDER} />
        </span>
      )}
      {dragging.value && <div class="drop-target">Drop files or a folder to open them</div>}
    </span>
  );
}
