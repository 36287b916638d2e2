import { redoDepth, undoDepth } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { isEmbedded } from "../../address";
import { rangeOf, underlines } from "../../editor/diagnostics";
import { instructionHover } from "../../editor/hover";
import { languageSupport } from "../../editor/languages";
import { editing, readOnly, viewing } from "../../editor/setup";
import { resembles } from "../../model/text";
import type { Store } from "../../store";
import { useStore } from "../context";
import { type Binding, type EditorSetup, useEditor } from "../controls/useEditor";
import { lineBindings, lineEvents } from "../lineBindings";
import { helpOnDemand } from "./helpOnDemand";

export function SourceEditor() {
  const store = useStore();
  return <div class="editor" id="source-editor" ref={useEditor(() => setUp(store))} />;
}

function setUp(store: Store): EditorSetup {
  const { source, compiler, focus } = store;
  const language = new Compartment();
  const help = helpOnDemand(store);

  const highlight: Binding = (view) => {
    view.dispatch({ effects: language.reconfigure(languageSupport(source.languageId.value)) });
  };

  const underline: Binding = (view) => {
    view.dispatch(setDiagnostics(view.state, underlines(view.state.doc, compiler.diagnostics.value)));
  };

  const followJumps: Binding = (view) => {
    const place = focus.jump.value;
    if (place) {
      focus.jump.value = null;
      // Line 0 is no place, and leaves the cursor where it is.
      const selection = place.line > 0 ? { anchor: rangeOf(view.state.doc, place).from } : undefined;
      view.dispatch({ selection, scrollIntoView: true });
      view.focus();
    }
  };

  return {
    text: source.text.value,
    extensions: [
      documentHistoryKeys(store),
      isEmbedded ? [readOnly, EditorView.lineWrapping] : [editing, help.extension],
      viewing("Source"),
      language.of([]),
      placeholder("Write a function or a kernel, or open an example."),
      lineEvents(store, "source"),
      instructionHover(async (name) => (source.isPtx.value ? store.describe(name) : undefined)),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          source.setText(update.state.doc.toString());
        }
      }),
    ],
    bindings: [
      highlight,
      help.dropStaleNames,
      underline,
      followJumps,
      handOverFocus(store),
      ...lineBindings(store, "source"),
    ],
  };
}

/** Each document gets a new editor. It takes over the keyboard from the last, and its line if the text is much the same. */
function handOverFocus({ source, focus }: Store): Binding {
  return (view) => () => {
    const { doc, selection } = view.state;
    const { number, from } = doc.lineAt(selection.main.head);
    if (view.hasFocus && resembles(source.text.peek(), doc.toString())) {
      focus.jumpTo(number, selection.main.head - from + 1);
    } else if (view.hasFocus) {
      focus.jumpTo(1);
    }
  };
}

/** Until something is typed, the undo key undoes the opening. After that, leaving would drop the typing's history. */
function documentHistoryKeys({ history }: Store): Extension {
  function travelIfUntouched(direction: "undo" | "redo") {
    return (view: EditorView) => {
      const destinations = direction === "undo" ? history.earlier : history.later;
      if (undoDepth(view.state) + redoDepth(view.state) > 0 || destinations.value.length === 0) {
        return false;
      }
      history[direction]();
      return true;
    };
  }
  return keymap.of([
    { key: "Mod-z", run: travelIfUntouched("undo") },
    { key: "Mod-Shift-z", run: travelIfUntouched("redo") },
    { key: "Mod-y", run: travelIfUntouched("redo") },
  ]);
}
