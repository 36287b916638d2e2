import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { clamp } from "../../model/ranges";

/** The lanes to draw, of `count` that are `pitch` pixels wide. It scrolls to the selected one when that changes. */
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

  useLayoutEffect(() => {
    const element = scroller.current;
    if (element) {
      const room = element.clientWidth - (element.querySelector("th")?.offsetWidth ?? 0);
      const offset = selected * pitch - element.scrollLeft;
      if (offset < 0 || offset + pitch > room) {
        element.scrollLeft += offset - (room - pitch) / 2;
        onScroll();
      }
    }
  }, [selected]);

  // The names cover part of the width, so this reaches past the right edge too.
  const first = clamp(Math.floor(left / pitch) - 1, 0, Math.max(count - Math.ceil(width / pitch) - 1, 0));
  const end = Math.min(count, first + Math.ceil(width / pitch) + 2);
  return { first, end, onScroll };
}
