import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { DebugRequest, Location, MachineState, Span } from "../api/debug";
import type { DebugConnection } from "../api/socket";
import type { PlaygroundDocument, Thread } from "../api/types";

/** A state, with the document whose run it belongs to. */
interface Moment {
  document: PlaygroundDocument;
  state: MachineState;
}

export type Debugger = ReturnType<typeof createDebugger>;

/** Keeps a session on the server for `runnable`, which is null while there is nothing that can run. */
export function createDebugger(connect: () => DebugConnection, runnable: ReadonlySignal<PlaygroundDocument | null>) {
  const moment = signal<Moment | null>(null);
  const error = signal("");
  const inFlight = signal(0);
  const continuing = signal(0);
  let connection: DebugConnection | undefined;
  /** The session that the server holds, or is about to. */
  let session: { document: PlaygroundDocument } | undefined;

  /** The state of the present document's run. */
  const state = computed(() => (moment.value?.document === runnable.value ? moment.value.state : null));
  /** Also the previous run's state while a new one starts, so that the panels do not blink at each keystroke. */
  const shownState = computed(() => (runnable.value && moment.value?.state) ?? null);
  const busy = computed(() => inFlight.value > 0);
  const running = computed(() => continuing.value > 0);
  const canRestart = computed(() => runnable.value !== null);
  const canMove = computed(() => canRestart.value && !state.value?.result);

  /** Sends a request, first starting a session if there is none: a run is deterministic, so it resumes at its step. */
  async function request(command?: DebugRequest) {
    const document = runnable.value;
    if (!document) {
      return;
    }
    if (!connection || connection.closed) {
      connection = connect();
      session = undefined;
    }
    const replies = [];
    if (session?.document !== document) {
      session = { document };
      replies.push(exchange(connection, { type: "start", document, checks: true, step: state.value?.step ?? 0 }));
    }
    if (command) {
      replies.push(exchange(connection, command));
    }
    await Promise.all(replies);
  }

  async function exchange(over: DebugConnection, command: DebugRequest) {
    const owner = session;
    inFlight.value++;
    const reply = await over.send(command);
    batch(() => {
      inFlight.value--;
      if (!owner || owner !== session || owner.document !== runnable.value) {
        return;
      }
      if (reply.type === "state") {
        moment.value = { document: owner.document, state: reply.state };
        error.value = "";
      } else if (reply.type === "error") {
        // Requests queued behind this one will fail too, and must not hide the first reason.
        session = undefined;
        error.value = reply.error;
        moment.value = state.value && moment.value;
      }
    });
  }

  effect(() => {
    if (runnable.value) {
      untracked(() => request());
    } else {
      error.value = "";
      moment.value = null;
    }
  });

  async function run() {
    continuing.value++;
    await request({ type: "move", motion: "continue", breakpoints: {} });
    continuing.value--;
  }

  return {
    state,
    shownState,
    error,
    busy,
    running,
    canMove,
    canRestart,
    run,
    step: () => request({ type: "move", motion: "step", breakpoints: {} }),
    seek: (step: number, thread?: Thread) => request({ type: "seek", step, thread }),
    select: (thread: Thread) => request({ type: "select", thread }),
    findWriter: (location: Location) => request({ type: "writer", ...location }),
    async readMemory(span: Span): Promise<Uint8Array | undefined> {
      const reply = await connection?.send({ type: "memory", span });
      return reply?.type === "memory" ? Uint8Array.from(atob(reply.base64 ?? ""), (c) => c.charCodeAt(0)) : undefined;
    },
    pause: () => request({ type: "pause" }),
    restart: () => request({ type: "seek", step: 0 }),
  };
}
