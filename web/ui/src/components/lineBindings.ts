// What the source and the PTX views share: link colours, the focused link and the place of execution.

import type { Extension } from "@codemirror/state";
import { computed } from "@preact/signals";
import type { MachineState } from "../api/debug";
import { markExecution, revealLine } from "../editor/execution";
import { debugGutters } from "../editor/gutters";
import { focusLayer, linkLayer, writerLayer } from "../editor/marks";
import { reportLines } from "../editor/setup";
import type { LineLink } from "../model/links";
import { faultOf } from "../model/place";
import type { Store } from "../store";
import type { Side } from "../store/focus";
import type { Binding } from "./controls/useEditor";
import { labelBindings } from "./labelBindings";

export function lineEvents({ focus, breakpoints }: Store, side: Side): Extension {
  return [
    debugGutters((line) => breakpoints.toggle(side, line)),
    reportLines({
      hover: (line) => focus.hover(side, line),
      select: (line) => focus.select(side, line),
      rest: (line) => focus.rest(side, line),
    }),
  ];
}

export function lineBindings(store: Store, side: Side): Binding[] {
  const { compiler, debug, focus, form, generation, source } = store;
  const linesOf = (link: LineLink) => (side === "source" ? [link.sourceLine] : link.ptxLines);
  const links = computed(() => (source.isPtx.value ? [] : compiler.links.value));
  const counterpart = computed(() => focus.counterpart(side));

  const colourLinks: Binding = (view) => {
    const marks = links.value.flatMap((link) =>
      linesOf(link).map((line) => ({ line, className: `linked link-${link.colour}` })),
    );
    linkLayer.show(view, marks);
  };

  const markFocus: Binding = (view) => {
    const link = links.value.length > 0 ? focus.link.value : undefined;
    const marks = (link ? linesOf(link) : []).map((line) => ({ line, className: "link-focus" }));
    focusLayer.show(view, marks);
  };

  const followCursor: Binding = (view) => {
    if (counterpart.value) {
      revealLine(view, counterpart.value);
    }
  };

  const markCurrent: Binding = (view) => {
    const state = debug.state.value;
    markExecution(view, {
      line: executionLine(state, side),
      className: faultOf(state) ? "line-fault" : "line-current",
    });
  };

  const writer = computed(() => writerLine(debug.state.value, side));
  const markWriter: Binding = (view) => writerLayer.show(view, [{ line: writer.value, className: "line-writer" }]);

  // Every keystroke starts a new run, which must not scroll either pane. A move, or another function, should.
  let previousState: MachineState | null = null;
  let previousSubject = "";
  const followExecution: Binding = (view) => {
    const state = debug.state.value;
    if (state) {
      const subject = `${generation.peek()} ${form.entry.peek()?.sourceName}`;
      if (previousState !== null || (subject !== previousSubject && !view.hasFocus)) {
        revealLine(view, writerLine(state, side) || executionLine(state, side));
      }
      previousSubject = subject;
    }
    previousState = state;
  };

  return [
    colourLinks,
    markFocus,
    followCursor,
    markCurrent,
    markWriter,
    followExecution,
    ...labelBindings(store, side),
  ];
}

function executionLine(state: MachineState | null, side: Side): number {
  const place = faultOf(state) ?? state;
  return (side === "source" ? place?.line : place?.ptxLine) ?? 0;
}

/** The instruction that a search for a value's writer has just found. */
function writerLine(state: MachineState | null, side: Side): number {
  if (state?.stopped !== "writer") {
    return 0;
  }
  return side === "source" ? state.lastLine : state.lastPtxLine;
}
