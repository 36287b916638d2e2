import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export interface LineMark {
  line: number;
  className: string;
}

export interface MarkLayer {
  extension: Extension;
  show(view: EditorView, marks: LineMark[]): void;
}

/** A set of line classes that is replaced as a whole. Until then, the marks follow their lines through edits. */
function markLayer(): MarkLayer {
  const replace = StateEffect.define<LineMark[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, transaction) {
      const effect = transaction.effects.findLast((candidate) => candidate.is(replace));
      return effect ? decorate(transaction.newDoc, effect.value) : decorations.map(transaction.changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return {
    extension: field,
    show: (view, marks) => view.dispatch({ effects: replace.of(marks) }),
  };
}

function hasLine(text: Text, line: number): boolean {
  return line >= 1 && line <= text.lines;
}

function decorate(text: Text, marks: LineMark[]): DecorationSet {
  const ranges = marks
    .filter(({ line }) => hasLine(text, line))
    .map(({ line, className }) => Decoration.line({ class: className }).range(text.line(line).from));
  return Decoration.set(ranges, true);
}

// Separate layers, because they change at very different rates.
export const linkLayer = markLayer();
export const focusLayer = markLayer();
export const executionLayer = markLayer();

const REVEAL_MARGIN_PX = 48;

/**
 * Scrolls a line into the editor's view. CodeMirror's own scrollIntoView also scrolls the page,
 * which on a phone would pull it away from the registers at every step.
 */
export function revealLine(view: EditorView, line: number): void {
  view.requestMeasure({
    read: () => scrollTopShowing(view, line),
    write: (top) => view.scrollDOM.scrollTo({ top }),
  });
}

function scrollTopShowing(view: EditorView, line: number): number {
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (!hasLine(view.state.doc, line)) {
    return scrollTop;
  }
  const block = view.lineBlockAt(view.state.doc.line(line).from);
  const visible = block.top >= scrollTop && block.bottom + REVEAL_MARGIN_PX <= scrollTop + clientHeight;
  return visible ? scrollTop : block.top - clientHeight / 3;
}
