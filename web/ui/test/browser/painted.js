/** Runs in the page, and gives it `whenPainted`. Polling each frame instead would take time from what is measured. */
export function installWhenPainted() {
  /** Resolves once a condition on the document holds, and the frame that shows it has been painted. */
  window.whenPainted = (holds) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (holds()) {
          observer.disconnect();
          // A message that is posted while a frame is being prepared arrives once that frame has been painted.
          requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = resolve;
            port2.postMessage(null);
          });
        }
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
    });
}
