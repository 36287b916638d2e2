// What the source and the PTX views share: link colours, the focused link and the place of execution.

import type { Extension } from "@codemirror/state";
import { computed } from "@preact/signals";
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
  const { compiler, debug, focus, source } = store;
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
    const stop = state?.result?.status === "ok" ? undefined : state?.result?.diagnostics.at(-1);
    const place = stop ?? state;
    const line = (side === "source" ? place?.line : place?.ptxLine) ?? 0;
    executionLayer.show(view, [{ line, className: stop ? "line-fault" : "line-current" }]);
    // Every keystroke restarts the run, which must not scroll away from what is being typed.
    if (side === "ptx" || state?.stopped !== "start") {
      revealLine(view, line);
    }
  };

  return [colourLinks, markFocus, followCursor, markExecution];
}
