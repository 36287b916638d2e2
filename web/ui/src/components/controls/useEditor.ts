import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Something that an editor keeps doing: it runs again whenever a signal that it read changes. */
export type Binding = (view: EditorView) => void;

export interface EditorSetup {
  text: string;
  extensions: Extension;
  bindings: Binding[];
}

/** Mounts an editor in the element that takes the returned ref. `setUp` is called once; a new key makes a new editor. */
export function useEditor(setUp: () => EditorSetup) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { text, extensions, bindings } = setUp();
    const view = new EditorView({
      parent: host.current ?? undefined,
      state: EditorState.create({ doc: text, extensions }),
    });
    const disposers = bindings.map((binding) => effect(() => binding(view)));
    return () => {
      for (const dispose of disposers) {
        dispose();
      }
      view.destroy();
    };
  }, []);
  return host;
}
