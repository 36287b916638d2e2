import type { Store } from "../store";
import { StoreContext } from "./context";
import { OutageBanner } from "./Outage";
import { Panes } from "./Panes";
import { Header } from "./shell/Header";
import { KeysDialog } from "./shell/KeysDialog";
import { StorageBanner } from "./shell/StorageBanner";
import { Toast } from "./shell/Toast";
import { ToolchainBanner } from "./shell/ToolchainBanner";

export function App({ store }: { store: Store }) {
  return (
    <StoreContext.Provider value={store}>
      <Header />
      <ToolchainBanner />
      <OutageBanner />
      <StorageBanner />
      <Panes />
      <KeysDialog />
      <Toast />
    </StoreContext.Provider>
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
