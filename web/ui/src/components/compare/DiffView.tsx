import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { EditorView, lineNumbers } from "@codemirror/view";
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { instructionHover } from "../../editor/hover";
import { languageSupport } from "../../editor/languages";
import { readOnly, viewing } from "../../editor/setup";
import { useStore } from "../context";
import type { Alignment } from "./align";

// A phone is too narrow for two listings, so it gets one that has the lines of both.
const narrowQuery = matchMedia("(max-width: 760px)");
const isNarrow = signal(narrowQuery.matches);
narrowQuery.addEventListener("change", ({ matches }) => {
  isNarrow.value = matches;
});

interface DiffViewProps {
  alignment: Alignment;
  /** The line of its module at which each text starts. */
  firstLines: [number, number];
}

export function DiffView({ alignment, firstLines }: DiffViewProps) {
  const { describe } = useStore();
  const host = useRef<HTMLDivElement>(null);
  const scrollTop = useRef(0);

  useLayoutEffect(() => {
    const side = (doc: string, label: string, firstLine: number) => ({
      doc,
      extensions: [
        viewing(label),
        readOnly,
        languageSupport("ptx"),
        instructionHover(describe),
        lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
      ],
    });
    const parent = host.current ?? undefined;
    const shared = {
      diffConfig: { override: () => alignment.changes },
      highlightChanges: false,
      collapseUnchanged: alignment.changes.length > 0 ? { margin: 4, minSize: 6 } : undefined,
    };
    const b = side(alignment.b, "Second PTX", firstLines[1]);
    const view = isNarrow.value
      ? new EditorView({
          parent,
          doc: b.doc,
          extensions: [b.extensions, unifiedMergeView({ ...shared, original: alignment.a, mergeControls: false })],
        })
      : new MergeView({ ...shared, parent, a: side(alignment.a, "First PTX", firstLines[0]), b });
    const scroller = view instanceof EditorView ? view.scrollDOM : view.dom;
    scroller.scrollTop = scrollTop.current;
    return () => {
      scrollTop.current = scroller.scrollTop;
      view.destroy();
    };
  }, [alignment, isNarrow.value, ...firstLines]);

  return <div class="editor diff" ref={host} />;
}
