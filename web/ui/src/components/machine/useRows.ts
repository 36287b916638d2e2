import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { MachineState } from "../../api/debug";

/** The height that the style sheet gives a register's row. */
const ROW_HEIGHT_PX = 24;
/** Rows are drawn in pages, one beyond each edge, so that most scrolling draws nothing. */
const PAGE_ROWS = 12;

/** The registers to draw in the element that takes `scroller`. It follows what each step writes. */
export function useRows(state: MachineState) {
  const scroller = useRef<HTMLDivElement>(null);
  const firstPage = useSignal(0);
  const pages = useSignal(2);

  function measure() {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    firstPage.value = Math.floor(scrollTop / ROW_HEIGHT_PX / PAGE_ROWS);
    pages.value = Math.ceil(clientHeight / ROW_HEIGHT_PX / PAGE_ROWS) + 1;
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) {
      observer.observe(scroller.current);
    }
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const written = state.registers.findIndex(({ justWritten }) => justWritten);
    if (scroller.current && written >= 0) {
      reveal(scroller.current, written);
      measure();
    }
  }, [state]);

  const total = state.registers.length;
  const to = Math.min(total, (firstPage.value + pages.value + 1) * PAGE_ROWS);
  const from = Math.min(to, Math.max(0, firstPage.value - 1) * PAGE_ROWS);
  // The style sheet leaves this much room for the rows that are not drawn.
  const gaps = { "--above": `${from * ROW_HEIGHT_PX}px`, "--below": `${(total - to) * ROW_HEIGHT_PX}px` };
  return { scroller, onScroll: measure, from, to, gaps };
}

/** Scrolls the table alone: scrollIntoView would move a phone's page too. */
function reveal(scroller: HTMLElement, row: number) {
  const room = scroller.clientHeight - (scroller.querySelector("thead")?.offsetHeight ?? 0) - ROW_HEIGHT_PX;
  const offset = row * ROW_HEIGHT_PX - scroller.scrollTop;
  if (offset < 0 || offset > room) {
    scroller.scrollTop += offset - room / 2;
  }
}
