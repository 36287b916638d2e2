import type { Store } from "../store";
import { StoreContext, useStore } from "./context";
import { DebuggerPane } from "./debugger/DebuggerPane";
import { OutputPane } from "./output/OutputPane";
import { Header } from "./shell/Header";
import { Toast } from "./shell/Toast";
import { ToolchainBanner } from "./shell/ToolchainBanner";
import { SourcePane } from "./source/SourcePane";

export function App({ store }: { store: Store }) {
  return (
    <StoreContext.Provider value={store}>
      <Header />
      <ToolchainBanner />
      <Panes />
      <Toast />
    </StoreContext.Provider>
  );
}

function Panes() {
  const { source } = useStore();
  return (
    <main class="panes" data-layout={source.isPtx.value ? "ptx" : "compiled"}>
      <SourcePane />
      {!source.isPtx.value && <OutputPane />}
      <DebuggerPane />
    </main>
  );
}

export function StartupFailure({ message }: { message: string }) {
  return (
    <main class="startup-failure">
      <h1>The playground could not start</h1>
      <p role="alert">{message}</p>
      <button type="button" class="button primary" onClick={() => location.reload()}>
        Try again
      </button>
    </main>
  );
}
