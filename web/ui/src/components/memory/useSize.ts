import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The inner size of the element that is given `ref`. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    function measure() {
      setWidth(ref.current?.clientWidth ?? 0);
      setHeight(ref.current?.clientHeight ?? 0);
    }
    const observer = new ResizeObserver(measure);
    if (ref.current) {
      observer.observe(ref.current);
    }
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, width, height };
}
