import { useEffect, useRef } from "preact/hooks";
import { useStore } from "../context";

/** Gives the keyboard to the first match of some selectors, if the user came here by a button that is now gone. */
export function useOwedFocus<Parent extends HTMLElement>(...selectors: string[]) {
  const { focusIsOwed } = useStore().program;
  const parent = useRef<Parent>(null);
  useEffect(() => {
    if (focusIsOwed.now && document.activeElement === document.body) {
      selectors
        .map((selector) => parent.current?.querySelector<HTMLElement>(selector))
        .find(Boolean)
        ?.focus();
    }
    focusIsOwed.now = false;
  }, []);
  return parent;
}
