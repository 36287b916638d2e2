import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  tone: "info" | "error";
  /** An address to show for copying. */
  link?: string;
  /** Set where the notice holds whatever is edited or opened. */
  lasting?: boolean;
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
    warnLastingly(text: string) {
      current.value = { text, tone: "error", lasting: true };
    },
    /** Drops a notice about the document as it was. */
    outdate() {
      if (!current.peek()?.lasting) {
        current.value = null;
      }
    },
    dismiss() {
      current.value = null;
    },
  };
}
