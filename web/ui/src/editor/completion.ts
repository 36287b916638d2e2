// Completes the names of intrinsics and builtins, and shows the signature of the one that is being called.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, keymap, showTooltip, type Tooltip, tooltips } from "@codemirror/view";
import { h, render } from "preact";
import type { Name } from "../api/tools";
import { SignatureHint } from "../components/source/SignatureHint";
import { lastWord, lookUp, openCalls, prefixOf } from "../model/calls";

export { startCompletion } from "@codemirror/autocomplete";

/** How far back a call may start. */
const REACH = 2000;
/** `llvm` and `__nv` are enough to tell what is meant. */
const TELLING_LENGTH = 4;

function textBefore(state: EditorState, position: number): string {
  return state.sliceDoc(Math.max(0, position - REACH), position);
}

export function completeFrom(names: Name[], language: string) {
  const prefix = prefixOf(language) ?? "";
  const options = names
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name, type = "", proposal }) => ({ label: name, detail: proposal ? `${type} · proposal` : type }));

  return ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const word = lastWord(textBefore(state, pos), language);
    const fits = prefix.startsWith(word.slice(0, prefix.length)) && (explicit || word.length >= TELLING_LENGTH);
    return fits
      ? { from: pos - word.length, options, validFor: (text) => text !== "" && lastWord(text, language) === text }
      : null;
  };
}

const dismiss = StateEffect.define<null>();

function signatureHints(names: Name[], language: string): Extension {
  const byName = new Map(names.map((name) => [name.name, name]));

  function hintAt(state: EditorState): Tooltip | null {
    const { head } = state.selection.main;
    const text = textBefore(state, head);
    for (const { callee, at, argument } of openCalls(text, language)) {
      const name = lookUp(byName, callee);
      if (name?.type) {
        const dom = document.createElement("div");
        render(h(SignatureHint, { name, callee, argument }), dom);
        return { pos: head - text.length + Math.max(0, at - callee.length), above: true, create: () => ({ dom }) };
      }
    }
    return null;
  }

  // Typing brings a hint up, and it then follows the cursor until that leaves the call.
  const hint = StateField.define<Tooltip | null>({
    create: hintAt,
    update(shown, { state, docChanged, selection, effects }) {
      if (effects.some((effect) => effect.is(dismiss))) {
        return null;
      }
      return docChanged || (shown && selection) ? hintAt(state) : shown;
    },
    provide: (field) => showTooltip.from(field),
  });

  // Escape keeps its other meanings, one of which is to let Tab leave the editor.
  function close(view: EditorView) {
    if (view.state.field(hint) && !completionStatus(view.state)) {
      view.dispatch({ effects: dismiss.of(null) });
    }
    return false;
  }
  return [hint, Prec.high(keymap.of([{ key: "Escape", run: close }]))];
}

export function typingHelp(names: Name[], language: string): Extension {
  return [
    autocompletion({ override: [completeFrom(names, language)], icons: false, activateOnTypingDelay: 30 }),
    // The pane clips what reaches beyond it.
    tooltips({ tooltipSpace: ({ dom }) => (dom.closest(".pane") ?? document.body).getBoundingClientRect() }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
    signatureHints(names, language),
  ];
}
