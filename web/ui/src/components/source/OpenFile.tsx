import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useStore } from "../context";
import { Button } from "../controls/Button";

/** Opens a file that is chosen, or dropped anywhere on the page. */
export function OpenFile() {
  const { openFiles } = useStore();
  const input = useRef<HTMLInputElement>(null);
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
          void openFiles([...event.dataTransfer.files]);
        }
      }
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, onDrag, options);
    }
    return () => listening.abort();
  }, []);

  return (
    <span class="open-file">
      <Button
        label="Open file"
        icon="file"
        look="quiet"
        title="Open a .ll, .cu, .hlsl or .ptx file, or drop one on the page"
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          void openFiles([...(currentTarget.files ?? [])]);
          // Choosing the same file again must open it again.
          currentTarget.value = "";
        }}
      />
      {dragging.value && <div class="drop-target">Drop a file to open it</div>}
    </span>
  );
}
