import { effect } from "@preact/signals";
import { render } from "preact";
import { base, isEmbedded, linkIdInAddress, showInAddress, tourInAddress } from "./address";
import { type Api, createApi, messageOf } from "./api/http";
import { connectDebugger } from "./api/socket";
import { App, StartupFailure } from "./components/App";
import { Embed } from "./components/Embed";
import { StartupOutage } from "./components/Outage";
import { listenForKeys } from "./keys";
import { createStore, type Store } from "./store";
import { type Draft, readDraft, type Snapshot, writeDraft } from "./store/draft";
import { openFirstDocument } from "./store/startup";
import { startTheme } from "./theme";

/** Storage is synchronous, so writing at once would delay the key or the step that caused it. */
const DRAFT_DELAY_MS = 400;

async function loadLink(api: Api): Promise<{ link?: Snapshot; error?: string }> {
  const linkId = linkIdInAddress();
  try {
    return linkId ? { link: { document: await api.loadLink(linkId), linkId } } : {};
  } catch (error) {
    return { error: `This link could not be opened: ${messageOf(error)}` };
  }
}

function keepDraft({ snapshot, history, notices }: Store) {
  let stored = true;
  let unwritten: Draft | undefined;

  function write() {
    if (unwritten) {
      const wasStored = stored;
      stored = writeDraft(window, unwritten);
      unwritten = undefined;
      if (wasStored && !stored) {
        notices.warnLastingly(
          "This browser is not storing your draft, so a reload would lose it. Use Share to keep it.",
        );
      }
    }
  }

  effect(() => {
    if (!unwritten) {
      setTimeout(write, DRAFT_DELAY_MS);
    }
    unwritten = { current: snapshot.value, earlier: history.earlier.value, later: history.later.value };
  });
  // Leaving or reloading the page hides it first.
  document.addEventListener("visibilitychange", write);
}

async function start(root: HTMLElement) {
  const api = createApi(base, (reason) => render(<StartupOutage reason={reason} />, root));
  const [toolchain, examples, { link, error }] = await Promise.all([api.toolchain(), api.examples(), loadLink(api)]);
  const store = createStore({ api, connect: () => connectDebugger(base), toolchain, examples });
  store.tour.greet(tourInAddress());
  listenForKeys(store);
  // A frame neither reads nor replaces the visitor's draft.
  if (isEmbedded) {
    if (!link?.linkId) {
      throw new Error(error);
    }
    store.restore(link);
    render(<Embed store={store} linkId={link.linkId} />, root);
    return;
  }
  openFirstDocument(store, readDraft(window), link);
  if (error) {
    store.notices.warn(error, location.href);
  }
  keepDraft(store);
  effect(() => showInAddress(store.linkId.value, store.tour.place.value));
  render(<App store={store} />, root);
}

const root = document.getElementById("app");
if (root) {
  startTheme();
  start(root).catch((error) => render(<StartupFailure message={messageOf(error)} />, root));
}
