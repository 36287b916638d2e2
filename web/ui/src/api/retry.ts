import { ApiError, Unreachable } from "./errors";

/** Waits double up to this, unless the server asks for more. */
const LONGEST_DELAY_MS = 5000;
/** How long someone who has clicked is kept waiting. */
const BRIEF_MS = 4000;

/** How long to wait after some earlier failures, or undefined if the same request would fail again. */
export function retryDelay(error: unknown, failures: number): number | undefined {
  const asked = error instanceof ApiError ? error.retryAfterMs : undefined;
  return asked && Math.max(asked, Math.min(asked * 2 ** failures, LONGEST_DELAY_MS));
}

async function retry<T>(request: () => Promise<T>, goesOn: (error: unknown, delayMs: number) => boolean): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await request();
    } catch (error) {
      const delay = retryDelay(error, failures);
      if (!delay || !goesOn(error, delay)) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }
}

/** Repeats a request for a few seconds, which is as long as a restart of the server takes. */
export function retryBriefly<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const deadline = Date.now() + BRIEF_MS;
  return retry(request, (_, delayMs) => !signal?.aborted && Date.now() + delayMs <= deadline);
}

/** Repeats a request until the server itself answers. Its own refusals are repeated only briefly. */
export function retryUntilReached<T>(request: () => Promise<T>, onWait?: (reason: string) => void): Promise<T> {
  let deadline: number | undefined;
  return retry(request, (error, delayMs) => {
    if (error instanceof Unreachable) {
      onWait?.(error.message);
      return true;
    }
    deadline ??= Date.now() + BRIEF_MS;
    return Date.now() + delayMs <= deadline;
  });
}
