import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { movedByKey } from "../bits/keys";
import { useSize } from "../memory/useSize";

interface ProbeProps {
  label: string;
  count: number;
  /** The part that is described until another is pointed at. */
  initial: number;
  describe(index: number): string;
  /** Draws the picture. Each part has its index, from left to right, in `data-part`. */
  children(index: number, width: number): ComponentChildren;
}

/** A picture with a line under it that describes one part, chosen by the pointer or the arrows. */
export function Probe({ label, count, initial, describe, children }: ProbeProps) {
  const { ref, width } = useSize();
  const [chosen, choose] = useState<{ index: number; initial: number }>();
  const index = Math.min(chosen?.initial === initial ? chosen.index : initial, count - 1);
  const move = (to: number | undefined) => to === undefined || to === index || choose({ index: to, initial });

  function point({ target }: PointerEvent) {
    const part = target instanceof Element ? target.closest("[data-part]")?.getAttribute("data-part") : null;
    move(part ? Number(part) : undefined);
  }

  return (
    <>
      <div
        ref={ref}
        class="probe"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={count - 1}
        aria-valuenow={index}
        aria-valuetext={describe(index)}
        onKeyDown={(event) => move(movedByKey(event, index, { count, columns: 1 }))}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && choose(undefined)}
      >
        {children(index, width)}
      </div>
      <p class="probe-text">{describe(index)}</p>
    </>
  );
}
