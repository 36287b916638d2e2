// Completes the names of intrinsics and builtins, and shows the signature of the one that is being called.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  completionKeymap,
  completionStatus,
  selectedCompletion,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { ensureSyntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, keymap, showTooltip, type Tooltip, tooltips } from "@codemirror/view";
import { h, render } from "preact";
import type { Name } from "../api/types";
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

/** The highlighter's tokens that can hold any word, where a name means no call. */
const FREE_TEXT = new Set(["comment", "string", "meta"]);

function isInFreeText(state: EditorState, position: number): boolean {
  const token = ensureSyntaxTree(state, position)?.resolveInner(position, -1);
  return FREE_TEXT.has(token?.name ?? "");
}

export function completeFrom(names: Name[], language: string) {
  const prefix = prefixOf(language) ?? "";
  const options = names
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name, type = "", proposal }) => ({ label: name, detail: proposal ? `${type} · proposal` : type }));
  const mayBeName = (word: string) => prefix.startsWith(word.slice(0, prefix.length));
  const validFor = (text: string) => text !== "" && lastWord(text, language) === text && mayBeName(text);

  return ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const word = lastWord(textBefore(state, pos), language);
    const isWanted = mayBeName(word) && (explicit || word.length >= TELLING_LENGTH) && !isInFreeText(state, pos);
    return isWanted ? { from: pos - word.length, options, validFor } : null;
  };
}

/** The list, whose keys keep their usual meaning unless the user can be taken to have chosen from it. */
function completionList(names: Name[], byName: Map<string, Name>, language: string): Extension {
  const complete = completeFrom(names, language);
  let wasAskedFor = false;
  function source(context: CompletionContext) {
    wasAskedFor = context.explicit;
    return complete(context);
  }

  /** Enter also ends lines, so of a list that came unasked it takes only the rest of a name that was begun. */
  const suitsEnter = (word: string, offered: string) =>
    wasAskedFor || (offered.startsWith(word) && word !== "" && !prefixOf(language)?.startsWith(word));

  const acceptIf = (suits: typeof suitsEnter) => (view: EditorView) => {
    const word = lastWord(textBefore(view.state, view.state.selection.main.head), language);
    const offered = selectedCompletion(view.state)?.label ?? word;
    const wasPicked = !!selectedCompletionIndex(view.state);
    if (offered !== word && (wasPicked || (!lookUp(byName, word) && suits(word, offered)))) {
      return acceptCompletion(view);
    }
    closeCompletion(view);
    return false;
  };

  return [
    autocompletion({ override: [source], icons: false, activateOnTypingDelay: 30, defaultKeymap: false }),
    Prec.highest(
      keymap.of([
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        { key: "Enter", run: acceptIf(suitsEnter) },
        { key: "Tab", run: acceptIf(() => true) },
      ]),
    ),
  ];
}

const dismiss = StateEffect.define<null>();

function signatureHints(byName: Map<string, Name>, language: string): Extension {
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
  const byName = new Map(names.map((name) => [name.name, name]));
  return [
    completionList(names, byName, language),
    // The pane clips what reaches beyond it.
    tooltips({ tooltipSpace: ({ dom }) => (dom.closest(".pane") ?? document.body).getBoundingClientRect() }),
    signatureHints(byName, language),
  ];
}
