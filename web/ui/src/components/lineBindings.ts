// What the source and the PTX views share: link colours, the focused link and the place of execution.

import type { Extension } from "@codemirror/state";
import { computed } from "@preact/signals";
import type { MachineState } from "../api/debug";
import type { Diagnostic } from "../api/types";
import { executionLayer, focusLayer, linkLayer, revealLine } from "../editor/marks";
import { reportLines } from "../editor/setup";
import type { LineLink } from "../model/links";
import type { Store } from "../store";
import type { Side } from "../store/focus";
import type { Binding } from "./controls/useEditor";

export function lineEvents({ focus }: Store, side: Side): Extension {
  return reportLines({
    hover: (line) => focus.hover(side, line),
    select: (line) => focus.select(side, line),
  });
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

  const markExecution: Binding = (view) => {
    const state = debug.state.value;
    const className = stopOf(state) ? "line-fault" : "line-current";
    executionLayer.show(view, [{ line: executionLine(state, side), className }]);
  };

  // Every keystroke starts a new run, which must not scroll either pane. A move, or another function, should.
  let previousState: MachineState | null = null;
  let previousSubject = "";
  const followExecution: Binding = (view) => {
    const state = debug.state.value;
    if (state) {
      const subject = `${generation.peek()} ${form.entry.peek()?.sourceName}`;
      const moved = previousState !== null || state.step > 0;
      if (moved || (subject !== previousSubject && !view.hasFocus)) {
        revealLine(view, executionLine(state, side));
      }
      previousSubject = subject;
    }
    previousState = state;
  };

  return [colourLinks, markFocus, followCursor, markExecution, followExecution];
}

/** Where and why a run ended badly, if it did. */
function stopOf(state: MachineState | null): Diagnostic | undefined {
  return state?.result?.status === "ok" ? undefined : state?.result?.diagnostics.at(-1);
}

function executionLine(state: MachineState | null, side: Side): number {
  const place = stopOf(state) ?? state;
  return (side === "source" ? place?.line : place?.ptxLine) ?? 0;
}
