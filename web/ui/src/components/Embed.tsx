import { linkUrl } from "../address";
import type { Store } from "../store";
import { StoreContext } from "./context";
import { Icon } from "./controls/Icon";
import { Split } from "./controls/Split";
import { DebuggerPane } from "./debugger/DebuggerPane";
import { OutageBanner } from "./Outage";
import { PtxView } from "./output/OutputEditor";
import { KeysDialog } from "./shell/KeysDialog";
import { Toast } from "./shell/Toast";
import { Problems } from "./source/Problems";
import { SourceEditor } from "./source/SourceEditor";

/** The compact page for slides and course pages: a link's code, to step but not to edit. */
export function Embed({ store, linkId }: { store: Store; linkId: string }) {
  const { source } = store;
  const widened = store.debuggerWidened.value;
  const sourcePane = (
    <section class="pane" aria-label="Source pane">
      <div class="pane-header">
        <h1>{source.language.value?.name ?? "Source"}</h1>
        <a class="open-link" href={linkUrl(linkId)} target="_blank" rel="noopener">
          Open in playground
          <Icon name="open" />
        </a>
      </div>
      <SourceEditor />
      <Problems />
    </section>
  );
  const ptxPane = !source.isPtx.value && (
    <section class="pane" aria-label="Compiler output">
      <div class="pane-header">
        <h2>PTX</h2>
        <span class="muted">{source.sm.value}</span>
      </div>
      <PtxView />
    </section>
  );
  const code = (
    <Split
      name="embed-source"
      label="Size of the source"
      direction="column"
      initial={40}
      first={sourcePane}
      second={ptxPane}
    />
  );
  return (
    <StoreContext.Provider value={store}>
      <OutageBanner />
      <main class="panes embed">
        <Split
          name={widened ? "embed-code-widened" : "embed-code"}
          label="Width of the code"
          direction="row"
          initial={widened ? 30 : 52}
          first={code}
          second={<DebuggerPane />}
        />
      </main>
      <KeysDialog />
      <Toast />
    </StoreContext.Provider>
  );
}
