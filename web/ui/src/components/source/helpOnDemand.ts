import { Compartment, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { prefixOf } from "../../model/calls";
import type { Store } from "../../store";

const STEM = /llvm|__nv/;

/** Fetches completion, and the names for it, when an intrinsic or a builtin is first typed or asked for. */
export function helpOnDemand({ source, names }: Store): Extension {
  const help = new Compartment();
  let loadedFor = "";
  const wanted = () => `${source.languageId.peek()} ${source.llvm.peek()}`;

  async function load(view: EditorView, asked: boolean) {
    const [key, language] = [wanted(), source.languageId.peek()];
    loadedFor = key;
    try {
      const [completion, list] = await Promise.all([import("../../editor/completion"), names(source.llvm.peek())]);
      if (key === loadedFor && view.dom.isConnected) {
        view.dispatch({ effects: help.reconfigure(completion.typingHelp(list, language)) });
        const { head } = view.state.selection.main;
        if (
          view.hasFocus &&
          (asked || /(?:llvm|__nv)[\w.]*$/.test(view.state.sliceDoc(Math.max(0, head - 200), head)))
        ) {
          completion.startCompletion(view);
        }
      }
    } catch {
      // Typing needs no help to go on, and the next key tries again.
      loadedFor = "";
    }
  }

  const isDue = () => loadedFor !== wanted() && !!prefixOf(source.languageId.peek());

  return [
    help.of([]),
    EditorView.domEventHandlers({
      keydown(event, view) {
        if (event.ctrlKey && event.key === " " && isDue()) {
          void load(view, true);
        }
      },
    }),
    EditorView.updateListener.of(({ view, state, transactions }) => {
      if (!transactions.some((transaction) => transaction.isUserEvent("input.type"))) {
        return;
      }
      if (loadedFor && loadedFor !== wanted()) {
        loadedFor = "";
        queueMicrotask(() => view.dispatch({ effects: help.reconfigure([]) }));
      }
      if (isDue() && STEM.test(state.doc.lineAt(state.selection.main.head).text)) {
        void load(view, false);
      }
    }),
  ];
}
