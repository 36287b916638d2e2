import { useRef } from "preact/hooks";

/** Keys that come closer together than this are undone together. */
const PAUSE_MS = 500;
const DEPTH = 100;

interface Past {
  earlier: string[];
  later: string[];
  typedAt: number;
}

/**
 * Gives a field a history of its own, one for each `subject` that it shows. The browser has one for the whole page, and
 * forgets a field whose value a script has set.
 */
export function useUndo(subject: string, value: string, onChange: (value: string) => void) {
  const pasts = useRef<Record<string, Past>>({}).current;
  pasts[subject] ??= { earlier: [], later: [], typedAt: Number.NEGATIVE_INFINITY };
  const past = pasts[subject];

  function travel(from: string[], to: string[]) {
    const text = from.pop();
    if (text !== undefined) {
      to.push(value);
      past.typedAt = Number.NEGATIVE_INFINITY;
      onChange(text);
    }
  }

  function onInput(event: InputEvent & { currentTarget: { value: string } }) {
    if (event.timeStamp - past.typedAt > PAUSE_MS || event.inputType === "insertFromPaste") {
      past.earlier = [...past.earlier, value].slice(-DEPTH);
    }
    past.later = [];
    past.typedAt = event.timeStamp;
    onChange(event.currentTarget.value);
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (key === "z" && !event.shiftKey) {
      event.preventDefault();
      travel(past.earlier, past.later);
    } else if (key === "z" || key === "y") {
      event.preventDefault();
      travel(past.later, past.earlier);
    }
  }

  return { onInput, onKeyDown };
}
