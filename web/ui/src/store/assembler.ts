import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { type Api, messageOf } from "../api/http";
import { retryDelay } from "../api/retry";
import type { Assembly, Program } from "../api/types";

/** ptxas takes longer than a compile, so it waits for a pause in typing. */
const DEBOUNCE_MS = 150;

interface Answer {
  program: Program;
  assembly?: Assembly;
  error?: string;
}

/** Asks ptxas about a program whenever that changes, but only while someone watches. */
export function createAssembler(api: Pick<Api, "assemble">, program: ReadonlySignal<Program | undefined>) {
  const answer = signal<Answer | null>(null);

  /** Returns the function that ends the watching. */
  function watch() {
    return effect(() => {
      const wanted = program.value;
      if (!wanted || (answer.peek()?.program === wanted && answer.peek()?.assembly)) {
        return;
      }
      const controller = new AbortController();
      let failures = 0;
      const attempt = async () => {
        const outcome = await api.assemble(wanted, controller.signal).then(
          (assembly) => ({ assembly }),
          (error) => {
            const delay = retryDelay(error, failures++);
            if (delay && !controller.signal.aborted) {
              timer = setTimeout(attempt, delay);
            }
            return { error: messageOf(error) };
          },
        );
        if (!controller.signal.aborted) {
          answer.value = { program: wanted, ...outcome };
        }
      };
      let timer = setTimeout(attempt, DEBOUNCE_MS);
      return () => {
        clearTimeout(timer);
        controller.abort();
      };
    });
  }

  return { program, answer, watch };
}
