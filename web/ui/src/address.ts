// Every URL is made from the base that the server names, so the page also works under a path.

export const base = new URL(document.getElementById("app")?.dataset.base ?? "/", location.origin);

export function linkUrl(id: string): string {
  return new URL(`s/${encodeURIComponent(id)}`, base).href;
}

export function linkIdInAddress(): string | undefined {
  return /^s\/([^/]+)/.exec(location.pathname.slice(base.pathname.length))?.[1];
}

/** The address names a link only while the page holds exactly that link, so that a reload never drops an edit. */
export function showInAddress(linkId: string | undefined): void {
  const url = linkId ? linkUrl(linkId) : base.href;
  if (location.href !== url) {
    history.replaceState(null, "", url);
  }
}
