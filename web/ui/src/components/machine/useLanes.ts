import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Columns, leftShowing } from "../../model/columns";
import { clamp } from "../../model/ranges";

/** The lanes to draw, of `count` that are `pitch` pixels wide. It follows the selected one. */
export function useLanes(scroller: RefObject<HTMLElement | null>, count: number, pitch: number, selected: number) {
  const [left, setLeft] = useState(0);
  const [width, setWidth] = useState(0);
  const onScroll = () => setLeft(scroller.current?.scrollLeft ?? 0);

  useLayoutEffect(() => {
    const measure = () => setWidth(scroller.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (scroller.current) {
      observer.observe(scroller.current);
    }
    measure();
    return () => observer.disconnect();
  }, []);

  const before = useRef<Columns | undefined>(undefined);
  useLayoutEffect(() => {
    const element = scroller.current;
    // The first lane stays in sight by itself, and measuring would lay the page out once more.
    if (element && (left > 0 || selected > 0 || !before.current)) {
      const room = element.clientWidth - (element.querySelector("th")?.offsetWidth ?? 0);
      element.scrollLeft = leftShowing({ pitch, room, selected }, left, before.current);
      before.current = { pitch, room, selected };
      onScroll();
    } else if (before.current) {
      Object.assign(before.current, { pitch, selected });
    }
  }, [selected, pitch, width]);

  // The names cover part of the width, so this reaches past the right edge too.
  const first = clamp(Math.floor(left / pitch) - 1, 0, Math.max(count - Math.ceil(width / pitch) - 1, 0));
  const end = Math.min(count, first + Math.ceil(width / pitch) + 2);
  return { first, end, onScroll };
}
