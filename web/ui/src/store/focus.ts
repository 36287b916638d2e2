import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Diagnostic } from "../api/types";
import type { LineLink } from "../model/links";

export type Side = "source" | "ptx";

interface Spot {
  side: Side;
  line: number;
}

export type Focus = ReturnType<typeof createFocus>;

/** What the user is pointing at, so that the other pane can show what belongs to it. */
export function createFocus(links: ReadonlySignal<LineLink[]>) {
  const hovered = signal<Spot | null>(null);
  const selected = signal<Spot | null>(null);
  /** The cursor of the editor that last had the keyboard. */
  const cursor = signal<Spot | null>(null);
  /** A place that the source editor is asked to put its cursor on. */
  const jump = signal<Pick<Diagnostic, "line" | "column"> | null>(null);

  function linkAt(spot: Spot | null): LineLink | undefined {
    if (!spot) {
      return undefined;
    }
    const { side, line } = spot;
    return links.value.find((link) => (side === "source" ? link.sourceLine === line : link.ptxLines.includes(line)));
  }

  const link = computed(() => linkAt(hovered.value) ?? linkAt(selected.value));

  /** The line that a side should scroll to because the cursor moved in the other. */
  function counterpart(side: Side): number | undefined {
    const spot = selected.value;
    const found = spot?.side === side ? undefined : linkAt(spot);
    return side === "source" ? found?.sourceLine : found?.ptxLines[0];
  }

  return {
    link,
    jump,
    cursor,
    counterpart,
    hover(side: Side, line: number) {
      hovered.value = line > 0 ? { side, line } : null;
    },
    select(side: Side, line: number) {
      selected.value = line > 0 ? { side, line } : null;
    },
    rest(side: Side, line: number) {
      if (cursor.peek()?.side !== side || cursor.peek()?.line !== line) {
        cursor.value = { side, line };
      }
    },
    jumpTo(line: number, column = 0) {
      jump.value = { line, column };
    },
  };
}
