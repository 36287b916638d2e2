// Everything that has a key. Buttons, key handling and the key sheet all read this table.

import { linkUrl } from "./address";
import type { Store } from "./store";

export interface Command {
  label: string;
  description: string;
  /** In the form of aria-keyshortcuts. Control also stands for the Command key. */
  keys: string[];
  enabled(store: Store): boolean;
  perform(store: Store): void;
}

export const commands = {
  step: {
    label: "Step",
    description: "Run one instruction",
    keys: ["F10", "Control+."],
    enabled: ({ debug }) => debug.canMove.value,
    perform: ({ debug }) => debug.step(),
  },
  run: {
    label: "Run",
    description: "Run to the end, or pause",
    keys: ["F8", "Control+Enter"],
    enabled: ({ debug }) => debug.canMove.value,
    perform: ({ debug }) => (debug.running.value ? debug.pause() : debug.run()),
  },
  restart: {
    label: "Restart",
    description: "Go back to the first instruction",
    keys: ["Shift+F8", "Control+Shift+Enter"],
    enabled: ({ debug }) => debug.canRestart.value,
    perform: ({ debug }) => debug.restart(),
  },
  share: {
    label: "Share",
    description: "Copy a link to this source, target and arguments",
    keys: ["Control+S"],
    enabled: () => true,
    perform: share,
  },
} satisfies Record<string, Command>;

async function share({ saveLink, notices }: Store) {
  const id = await saveLink();
  if (id) {
    const url = linkUrl(id);
    const copied = await copyText(url);
    notices.inform(copied ? "Link copied" : "Copy this link", url);
  }
}

/** Browsers refuse the clipboard to a page served over plain HTTP from another machine. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function keyLabel(key: string): string {
  return key.replace("Control", /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl");
}

function keyOf(event: KeyboardEvent): string {
  const modifiers = [(event.ctrlKey || event.metaKey) && "Control", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers, event.key].filter(Boolean).join("+").toLowerCase();
}

export function listenForKeys(store: Store): void {
  function onKeyDown(event: KeyboardEvent) {
    const pressed = keyOf(event);
    const command = Object.values(commands).find(({ keys }) => keys.some((key) => key.toLowerCase() === pressed));
    if (!command || document.querySelector("dialog[open]")) {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (command.enabled(store)) {
      command.perform(store);
    }
  }
  // Capturing puts these keys ahead of the editor's own.
  window.addEventListener("keydown", onKeyDown, { capture: true });
}
