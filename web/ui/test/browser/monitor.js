/** The address of the request whose failure Chromium logs with a message, if it is such a message. */
function failedAddress(message) {
  return message.text().startsWith("Failed to load resource")
    ? message.location().url
    : /^WebSocket connection to '(.*?)' failed/.exec(message.text())?.[1];
}

/** Collects what a page must never do, from every tab and frame of the profiles that it watches. */
export function createMonitor() {
  const seen = [];
  const allowed = [];
  const report = (text, failedRequest) => seen.push({ text, failedRequest });

  async function watch(context, ownUrls) {
    const hosts = ownUrls.map((url) => new URL(url).host);
    function checkHost(request) {
      const { protocol, host } = new URL(request.url());
      // A test may open a file of its own that frames the page.
      if (protocol !== "file:" && !hosts.includes(host)) {
        report(`request to ${request.url()}`);
      }
    }
    context.on("request", checkHost);
    context.on("page", (page) => page.on("websocket", checkHost));
    context.on("weberror", (event) => report(event.error().stack || String(event.error())));
    context.on("console", (message) => {
      if (["error", "warning", "assert"].includes(message.type())) {
        report(`${message.text()} (${message.location().url})`, failedAddress(message));
      }
    });
    await context.exposeFunction("reportBreach", (text) => report(text));
    await context.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) => {
        window.reportBreach(`${event.violatedDirective} blocked ${event.blockedURI}`);
      });
    });
  }

  const isAllowed = ({ failedRequest }) => failedRequest && allowed.some((pattern) => pattern.test(failedRequest));

  return {
    watch,
    allowFailedRequests: (pattern) => allowed.push(pattern),
    breaches: () => seen.filter((breach) => !isAllowed(breach)).map(({ text }) => text),
  };
}
