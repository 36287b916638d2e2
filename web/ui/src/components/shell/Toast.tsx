import { useSignalEffect } from "@preact/signals";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { Icon } from "../controls/Icon";

const SHOWN_MS = 8000;

export function Toast() {
  const { notices } = useStore();
  const notice = notices.current.value;

  // Good news goes away by itself. An error waits to be read.
  useSignalEffect(() => {
    const timer = notices.current.value?.tone === "info" ? setTimeout(notices.dismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  });

  return (
    <div class="toast-area" role="status">
      {notice && (
        <div class={`toast ${notice.tone}`}>
          <Icon name={notice.tone === "error" ? "warning" : "ok"} />
          <span class="toast-text">{notice.text}</span>
          {notice.link && (
            <input
              class="text-input"
              aria-label="Link"
              readOnly
              value={notice.link}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          <Button label="Dismiss" icon="close" look="icon" onClick={notices.dismiss} />
        </div>
      )}
    </div>
  );
}
