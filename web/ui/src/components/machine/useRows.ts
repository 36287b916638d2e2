import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { MachineState } from "../../api/debug";
import { clamp } from "../../model/ranges";

/** The height that the style sheet gives a register's row. */
const ROW_HEIGHT_PX = 24;
/** Rows are drawn in pages, one beyond each edge, so that most scrolling draws nothing. */
const PAGE_ROWS = 4;

const pageAt = (pixels: number) => Math.floor(pixels / ROW_HEIGHT_PX / PAGE_ROWS);

/**
 * The registers to draw in the element that takes `scroller`. It follows what each step writes.
 * A step reads no geometry, which would lay the page out once more.
 */
export function useRows(state: MachineState) {
  const scroller = useRef<HTMLDivElement>(null);
  /** The height that the rows have, below the headings. */
  const [room, setRoom] = useState(0);
  const [, redraw] = useState(0);
  /** Where the rows are or are about to be scrolled to, and the state in which the user last scrolled them. */
  const place = useRef<{ top: number; scrolledIn?: MachineState }>({ top: 0 }).current;

  useLayoutEffect(() => {
    const element = scroller.current;
    const measure = () =>
      element && setRoom(element.clientHeight - (element.querySelector("thead")?.offsetHeight ?? 0));
    const observer = new ResizeObserver(measure);
    if (element) {
      observer.observe(element);
    }
    measure();
    return () => observer.disconnect();
  }, []);

  const total = state.registers.length;
  const written = state.registers.findIndex(({ justWritten }) => justWritten);
  const follows = place.scrolledIn !== state && written >= 0 && room > 0;
  const wanted = follows ? topShowing(written, place.top, room) : place.top;
  const top = clamp(wanted, 0, Math.max(total * ROW_HEIGHT_PX - room, 0));

  useLayoutEffect(() => {
    // Scrolling the table alone leaves a phone's page where it is.
    if (scroller.current && Math.abs(top - place.top) >= 1) {
      place.top = top;
      scroller.current.scrollTop = top;
    }
  });

  function onScroll() {
    const scrolled = scroller.current?.scrollTop ?? 0;
    if (Math.abs(scrolled - place.top) >= 1) {
      const turned = pageAt(scrolled) !== pageAt(place.top) || pageAt(scrolled + room) !== pageAt(place.top + room);
      Object.assign(place, { top: scrolled, scrolledIn: state });
      if (turned) {
        redraw((count) => count + 1);
      }
    }
  }

  const to = Math.min(total, (pageAt(top + room) + 2) * PAGE_ROWS);
  const from = Math.min(to, Math.max(0, pageAt(top) - 1) * PAGE_ROWS);
  // The style sheet leaves this much room for the rows that are not drawn.
  const gaps = { "--above": `${from * ROW_HEIGHT_PX}px`, "--below": `${(total - to) * ROW_HEIGHT_PX}px` };
  return { scroller, onScroll, from, to, gaps };
}

/** Stays where it is if the row is in sight, and else puts it in the middle. */
function topShowing(row: number, top: number, room: number): number {
  const [offset, slack] = [row * ROW_HEIGHT_PX - top, room - ROW_HEIGHT_PX];
  return offset < 0 || offset > slack ? Math.round(top + offset - slack / 2) : top;
}
