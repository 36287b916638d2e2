import { type ReadonlySignal, signal } from "@preact/signals";

function matching(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

export const isTablet = matching("(max-width: 1100px)");
/** Where layout.css makes the page one column. */
export const isPhone = matching("(max-width: 760px), (max-height: 480px) and (pointer: coarse)");
/** Where a frame has no room for the debugger beside the code. */
export const isNarrowFrame = matching("(max-width: 560px)");
/** Where a frame has no room for the source above its PTX. */
export const isLowFrame = matching("(max-height: 400px)");
