import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, range } from "../../model/ranges";
import { useSize } from "./useSize";

export interface Position {
  row: number;
  column: number;
}

/** Lengths are in pixels. */
export interface GridShape {
  rows: number;
  columns: number;
  rowHeight: number;
  cellWidth: number;
  labelWidth: number;
}

/** Browsers cap an element's size, so beyond this a pixel of scrolling stands for more than a pixel of cells. */
const LONGEST_SCROLL = 4_000_000;

export type Viewport = ReturnType<typeof useViewport>;

/** The rows and columns of a grid that are in sight. It scrolls by whole cells, and to the cursor when that moves. */
export function useViewport(shape: GridShape, cursor: Position) {
  const { ref, width, height } = useSize();
  const down = useAxis(ref, "scrollTop", cursor.row, {
    count: shape.rows,
    cell: shape.rowHeight,
    room: height - shape.rowHeight,
  });
  const across = useAxis(ref, "scrollLeft", cursor.column, {
    count: shape.columns,
    cell: shape.cellWidth,
    room: width - shape.labelWidth,
  });
  return {
    ref,
    shape,
    cursor,
    rows: down.shown,
    columns: across.shown,
    extent: { width: across.length + shape.labelWidth, height: down.length + shape.rowHeight },
    window: { width, height },
    onScroll() {
      down.onScroll();
      across.onScroll();
    },
  };
}

function useAxis(
  scroller: { current: HTMLElement | null },
  offset: "scrollTop" | "scrollLeft",
  cursor: number,
  { count, cell, room }: { count: number; cell: number; room: number },
) {
  const [wanted, setFirst] = useState(0);
  const placed = useRef(0);
  const length = Math.min(count * cell, LONGEST_SCROLL);
  const whole = clamp(Math.floor(room / cell), 1, count);
  const [lastFirst, travel] = [count - whole, length - room];
  const first = clamp(wanted, 0, lastFirst);

  useLayoutEffect(() => {
    // The cursor's neighbours come into sight with it.
    const margin = whole > 2 ? 1 : 0;
    const revealed = clamp(clamp(first, cursor + margin - whole + 1, cursor - margin), 0, lastFirst);
    if (scroller.current && room > 0) {
      setFirst(revealed);
      scroller.current[offset] = lastFirst && (revealed / lastFirst) * travel;
      placed.current = scroller.current[offset];
    }
  }, [cursor, count, cell, room]);

  function onScroll() {
    const scrolled = scroller.current?.[offset] ?? 0;
    if (scrolled !== placed.current) {
      placed.current = scrolled;
      setFirst(travel > 0 ? Math.round((scrolled / travel) * lastFirst) : 0);
    }
  }

  // A cell that is cut off shows that there are more.
  return { shown: range(Math.min(whole + 1, count - first), first), length, onScroll };
}
