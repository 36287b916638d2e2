import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** A component whose code is fetched when it is first shown. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | null>(null);
  const failed = signal(false);

  async function fetchCode() {
    try {
      loaded.value = await load();
    } catch {
      failed.value = true;
    }
  }

  return function OnDemand(props: Props) {
    useLayoutEffect(() => void (loaded.peek() || fetchCode()), []);
    if (loaded.value) {
      return <loaded.value {...props} />;
    }
    // Browsers remember that a module failed, and after an upgrade the server no longer has this one.
    return failed.value ? (
      <p class="hint" role="alert">
        This part could not be loaded. Check that the server is running, and reload the page; your draft is kept.
      </p>
    ) : (
      <span class="loading-part" aria-busy="true" />
    );
  };
}
