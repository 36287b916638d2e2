import { historyField } from "@codemirror/commands";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Something that an editor keeps doing: it runs again whenever a signal that it read changes. */
export type Binding = (view: EditorView) => void;

export interface EditorSetup {
  text: string;
  extensions: Extension;
  bindings: Binding[];
  /** What an earlier editor of the same text left. */
  resumed?: SavedEditor;
}

/** An editor's text, cursor, undo history and scroll position. */
export interface SavedEditor {
  state: { doc: string };
  scroll: StateEffect<unknown>;
}

const SAVED_FIELDS = { history: historyField };

export function saveEditor(view: EditorView): SavedEditor {
  const fields = view.state.field(historyField, false) ? SAVED_FIELDS : undefined;
  return { state: view.state.toJSON(fields), scroll: view.scrollSnapshot() };
}

/** Mounts an editor in the element that takes the returned ref. `setUp` is called once; a new key makes a new editor. */
export function useEditor(setUp: () => EditorSetup) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { text, extensions, bindings, resumed } = setUp();
    const view = new EditorView({
      parent: host.current ?? undefined,
      state: resumed
        ? EditorState.fromJSON(resumed.state, { extensions }, SAVED_FIELDS)
        : EditorState.create({ doc: text, extensions }),
      scrollTo: resumed?.scroll,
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
