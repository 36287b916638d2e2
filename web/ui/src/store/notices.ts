import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  tone: "info" | "error";
  /** An address to show for copying. */
  link?: string;
}

export type Notices = ReturnType<typeof createNotices>;

/** The one passing message on the page. */
export function createNotices() {
  const current = signal<Notice | null>(null);
  return {
    current,
    inform(text: string, link?: string) {
      current.value = { text, link, tone: "info" };
    },
    warn(text: string, link?: string) {
      current.value = { text, link, tone: "error" };
    },
    dismiss() {
      current.value = null;
    },
  };
}
