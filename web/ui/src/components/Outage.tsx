import { useStore } from "./context";
import { Icon } from "./controls/Icon";

/** Says why a compile is being sent again, apart from the problems in the source. */
export function OutageBanner() {
  const { compiler, compare } = useStore();
  const reason = compiler.outage.value || compare.compiler.value?.outage.value;
  if (!reason) {
    return null;
  }
  return (
    <div class="banner" role="status" aria-label="Connection">
      <Icon name="warning" />
      <div>
        <p>
          <strong>Not compiled yet; trying again. </strong>
          {reason}
        </p>
      </div>
    </div>
  );
}

export function StartupOutage({ reason }: { reason: string }) {
  return (
    <main class="startup-failure">
      <h1>Waiting for the server</h1>
      <p role="status">{reason} The page opens as soon as it answers.</p>
    </main>
  );
}
