import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { allFiles, mainName } from "../../model/documentFiles";
import { nameProblem } from "../../model/fileNames";
import { useStore } from "../context";
import { Dialog } from "../controls/Dialog";

/** Asks for the name of a new file, or for another name for the one that is `renamed`. */
export function FileNameDialog({ renamed, onClose }: { renamed?: string; onClose(): void }) {
  const { source, toolchain, fileTabs } = useStore();
  const isNew = renamed === undefined;
  const present = isNew ? "" : renamed || mainName(source.texts.value);
  const input = useRef<HTMLInputElement>(null);
  const problem = useSignal("");
  useLayoutEffect(() => input.current?.select(), []);

  function submit(close: () => void) {
    const name = input.current?.value.trim() ?? "";
    const others = allFiles(source.texts.value).flatMap((file) => (file.name === present ? [] : [file.name]));
    const isFull = isNew && others.length > toolchain.fileLimit;
    problem.value = isFull ? `A document holds at most ${others.length} files.` : (nameProblem(name, others) ?? "");
    if (problem.value) {
      return;
    }
    close();
    onClose();
    if (isNew) {
      fileTabs.add(name);
    } else if (name !== present) {
      fileTabs.rename(renamed, name);
    }
  }

  return (
    <Dialog title={isNew ? "Add a file" : `Rename ${present}`} size="narrow" onClose={onClose}>
      {(close) => (
        <form
          class="file-name"
          onSubmit={(event) => {
            event.preventDefault();
            submit(close);
          }}
        >
          <p class="muted">
            Headers are there to #include. Files that end in .cu, .cpp or .c are compiled and linked into the program.
          </p>
          <input
            ref={input}
            class="text-input"
            aria-label="File name"
            aria-invalid={!!problem.value}
            placeholder="lib/say.h"
            defaultValue={present}
            autofocus
            autocapitalize="off"
            spellcheck={false}
          />
          <button type="submit" class="button primary">
            {isNew ? "Add" : "Rename"}
          </button>
          <p class="file-name-problem" role="alert">
            {problem}
          </p>
        </form>
      )}
    </Dialog>
  );
}
