import type { PlaygroundDocument } from "../api/types";

/** A later format takes a new key, and reads this one when its own is empty. */
const DRAFT_KEY = "ptxplay.draft.v1";

/** A document, and where it came from. */
export interface Snapshot {
  document: PlaygroundDocument;
  exampleId?: string;
  /** Set only while the document is exactly what the link holds. */
  linkId?: string;
}

export interface Draft {
  current: Snapshot;
  /** Where Undo and Redo lead, nearest last. */
  earlier: Snapshot[];
  later: Snapshot[];
}

/** The tab's storage comes first, so that two tabs each reload their own draft. The browser's serves a new tab. */
const STORAGES = ["sessionStorage", "localStorage"] as const;

export type DraftHost = Record<(typeof STORAGES)[number], Pick<Storage, "getItem" | "setItem">>;

export function readDraft(host: DraftHost): Draft | undefined {
  for (const storage of STORAGES) {
    try {
      const draft: Draft = JSON.parse(host[storage].getItem(DRAFT_KEY) ?? "");
      if ([draft.current, ...draft.earlier, ...draft.later].every(isSnapshot)) {
        return draft;
      }
    } catch {
      // Storage that is blocked, empty or damaged holds no draft.
    }
  }
  return undefined;
}

function isSnapshot({ document }: Snapshot): boolean {
  return typeof document.language === "string" && typeof document.source === "string";
}

/** Reports whether the draft was stored. */
export function writeDraft(host: DraftHost, draft: Draft): boolean {
  try {
    const json = JSON.stringify(draft);
    for (const storage of STORAGES) {
      host[storage].setItem(DRAFT_KEY, json);
    }
    return true;
  } catch {
    // When space is short, the present document matters more than the oldest one.
    return draft.earlier.length > 0 && writeDraft(host, { ...draft, earlier: draft.earlier.slice(1) });
  }
}
