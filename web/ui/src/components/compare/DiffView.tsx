import { MergeView } from "@codemirror/merge";
import { lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { instructionHover } from "../../editor/hover";
import { languageSupport } from "../../editor/languages";
import { readOnly, viewing } from "../../editor/setup";
import { useStore } from "../context";
import type { Alignment } from "./align";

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
    const view = new MergeView({
      parent: host.current ?? undefined,
      a: side(alignment.a, "First PTX", firstLines[0]),
      b: side(alignment.b, "Second PTX", firstLines[1]),
      diffConfig: { override: () => alignment.changes },
      highlightChanges: false,
      collapseUnchanged: alignment.changes.length > 0 ? { margin: 4, minSize: 6 } : undefined,
    });
    view.dom.scrollTop = scrollTop.current;
    return () => {
      scrollTop.current = view.dom.scrollTop;
      view.destroy();
    };
  }, [alignment, ...firstLines]);

  return <div class="editor diff" ref={host} />;
}
