// What a step changes in an editor. It makes no transaction, since each of those lays the page out.

import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { hasLine, type LineMark } from "./marks";

const REVEAL_MARGIN_PX = 48;

/** The part of the text's height that is scrolled into sight. */
interface Scrolled {
  scrollTop: number;
  clientHeight: number;
}

class Execution {
  private readonly anchor = Object.assign(document.createElement("div"), { className: "execution" });
  private readonly bar = this.anchor.appendChild(document.createElement("div"));
  /** Where the marked line starts. It follows the line through edits. */
  private position: number | undefined;
  /** The bar's top when the editor was last measured or the bar last moved to another line. */
  private knownTop = 0;
  /** The line that was last asked to be in sight. */
  revealed = 0;
  scrolled: Scrolled = { scrollTop: 0, clientHeight: 0 };

  constructor(private readonly view: EditorView) {
    view.scrollDOM.append(this.anchor);
    this.measure();
  }

  update({ changes, geometryChanged }: ViewUpdate) {
    if (geometryChanged) {
      this.position &&= changes.mapPos(this.position);
      this.place();
      this.measure();
    }
  }

  destroy() {
    this.anchor.remove();
  }

  show({ line, className }: LineMark) {
    const { doc } = this.view.state;
    this.position = hasLine(doc, line) ? doc.line(line).from : undefined;
    this.bar.className = this.position === undefined ? "" : className;
    this.knownTop = this.place();
  }

  measure() {
    this.view.requestMeasure({
      key: this,
      read: ({ contentDOM, scrollDOM: { scrollTop, clientHeight } }) => {
        this.follow({ scrollTop, clientHeight });
        return contentDOM.getBoundingClientRect().width;
      },
      write: (width) => {
        this.bar.style.width = `${width}px`;
      },
    });
  }

  /** Keeps the marked line in sight when the pane changes height, unless someone is typing there. */
  private follow(now: Scrolled) {
    const { view, position, knownTop, scrolled: before } = this;
    this.scrolled = now;
    if (position !== undefined) {
      const wasInSight = knownTop >= before.scrollTop && knownTop < before.scrollTop + before.clientHeight;
      this.knownTop = view.lineBlockAt(position).top;
      if (wasInSight && now.clientHeight !== before.clientHeight && !view.hasFocus) {
        revealLine(view, view.state.doc.lineAt(position).number);
      }
    }
  }

  private place(): number {
    const { top, height } = this.view.lineBlockAt(this.position ?? 0);
    Object.assign(this.bar.style, { top: `${top + this.view.documentPadding.top}px`, height: `${height}px` });
    return top;
  }
}

export const execution = ViewPlugin.fromClass(Execution, {
  eventObservers: {
    scroll() {
      this.measure();
    },
  },
});

/** Puts the bar behind a line, or hides it for line 0. */
export function markExecution(view: EditorView, mark: LineMark): void {
  view.plugin(execution)?.show(mark);
}

/**
 * Scrolls a line into the editor's view. CodeMirror's own scrollIntoView also scrolls the page,
 * which on a phone would pull it away from the registers at every step.
 */
export function revealLine(view: EditorView, line: number): void {
  const plugin = view.plugin(execution);
  if (plugin && hasLine(view.state.doc, line)) {
    plugin.revealed = line;
    if (scrollTopShowing(view, line, plugin.scrolled) !== plugin.scrolled.scrollTop) {
      scrollToRevealed(view, plugin);
    }
  }
}

/** The place of a line that has not been drawn is an estimate, so a far jump looks again a frame later. */
function scrollToRevealed(view: EditorView, plugin: Execution, retries = 3): void {
  view.requestMeasure({
    read: () => scrollTopShowing(view, plugin.revealed, view.scrollDOM),
    write(top) {
      view.scrollDOM.scrollTo({ top });
      const lineAt = (position: number) => view.state.doc.lineAt(position).number;
      const isDrawn = lineAt(view.viewport.from) <= plugin.revealed && plugin.revealed <= lineAt(view.viewport.to);
      if (!isDrawn && retries > 0) {
        requestAnimationFrame(() => scrollToRevealed(view, plugin, retries - 1));
      }
    },
  });
}

function scrollTopShowing(view: EditorView, line: number, { scrollTop, clientHeight }: Scrolled): number {
  if (!hasLine(view.state.doc, line)) {
    return scrollTop;
  }
  const block = view.lineBlockAt(view.state.doc.line(line).from);
  const visible = block.top >= scrollTop && block.bottom + REVEAL_MARGIN_PX <= scrollTop + clientHeight;
  return visible ? scrollTop : block.top - clientHeight / 3;
}
