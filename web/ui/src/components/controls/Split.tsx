import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useMemo, useRef } from "preact/hooks";

const LEAST = 10;
const MOST = 90;
const KEY_STEP = 2;
const KEY_MOVES: Record<string, number> = {
  ArrowLeft: -KEY_STEP,
  ArrowUp: -KEY_STEP,
  ArrowRight: KEY_STEP,
  ArrowDown: KEY_STEP,
  Home: -100,
  End: 100,
};

interface SplitProps {
  /** What the size is remembered by. */
  name: string;
  label: string;
  direction: "row" | "column";
  /** The first part's share, in percent. */
  initial: number;
  first: ComponentChildren;
  /** Without it, the first part has all the room. */
  second: ComponentChildren;
}

/** Two parts with a bar between them, which a pointer or the arrow keys move. A double click or Enter resets it. */
export function Split({ name, label, direction, initial, first, second }: SplitProps) {
  const storageKey = `ptxplay.split.v1.${name}`;
  const chosen = useMemo(() => signal(recall(storageKey)), [storageKey]);
  const frame = useRef<HTMLDivElement>(null);
  const firstId = useId();
  const share = chosen.value ?? initial;

  function resize(percent: number) {
    chosen.value = Math.min(MOST, Math.max(LEAST, percent));
    remember(storageKey, chosen.value);
  }

  function drag({ clientX, clientY, pointerId }: PointerEvent, bar: HTMLElement) {
    const box = frame.current?.getBoundingClientRect();
    if (box && bar.hasPointerCapture(pointerId)) {
      resize(100 * (direction === "row" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
    }
  }

  function nudge(event: KeyboardEvent) {
    const move = event.key === "Enter" ? initial - share : KEY_MOVES[event.key];
    if (move) {
      event.preventDefault();
      resize(share + move);
    }
  }

  return (
    <div class={`split ${direction}`} ref={frame}>
      <div class="split-part" id={firstId} style={{ flexGrow: share }}>
        {first}
      </div>
      {second && (
        <>
          <hr
            class="split-bar"
            tabIndex={0}
            aria-label={label}
            aria-controls={firstId}
            aria-orientation={direction === "row" ? "vertical" : "horizontal"}
            aria-valuemin={LEAST}
            aria-valuemax={MOST}
            aria-valuenow={Math.round(share)}
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={(event) => drag(event, event.currentTarget)}
            onDblClick={() => resize(initial)}
            onKeyDown={nudge}
          />
          <div class="split-part" style={{ flexGrow: 100 - share }}>
            {second}
          </div>
        </>
      )}
    </div>
  );
}

function recall(key: string): number | undefined {
  try {
    const percent = Number(localStorage.getItem(key));
    return percent >= LEAST && percent <= MOST ? percent : undefined;
  } catch {
    return undefined;
  }
}

function remember(key: string, percent: number) {
  try {
    localStorage.setItem(key, String(percent));
  } catch {
    // With storage blocked, the size lasts until the page closes.
  }
}
