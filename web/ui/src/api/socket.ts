import type { DebugReply, DebugRequest, Interim } from "./debug";
import type { Register, Reply } from "./schema";

/** What a request comes to: the server's reply, or the news that none will come. */
export type Outcome = DebugReply | { type: "lost" };

/** One connection to the debugger. Once closed it stays closed: its session on the server is gone. */
export interface DebugConnection {
  readonly closed: boolean;
  /** Never rejects. `onProgress` hears which step a long request has reached, and whatever else comes before its answer. */
  send(request: DebugRequest, onProgress?: (step: number, message: Interim) => void): Promise<Outcome>;
}

interface Waiter {
  known: Known;
  resolve(outcome: Outcome): void;
  onProgress?(step: number, message: Interim): void;
}

type Message = (DebugReply | Interim) & Pick<Reply, "id" | "changed">;

/** The registers of the state that answered a request. */
interface Known {
  id: number;
  registers: Register[];
}

export function connectDebugger(base: URL): DebugConnection {
  const url = new URL("api/v1/debug", base);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  const waiting = new Map<number, Waiter>();
  let lastId = 0;
  let known: Known = { id: 0, registers: [] };

  socket.addEventListener("message", (event) => {
    const message: Message = JSON.parse(event.data);
    const waiter = waiting.get(message.id);
    if (message.type === "progress") {
      waiter?.onProgress?.(message.step ?? 0, message);
    } else if (message.type === "output" || message.type === "timeline") {
      waiter?.onProgress?.(0, message);
    } else {
      if (message.type === "state" && waiter) {
        message.state.registers ??= Object.assign([...waiter.known.registers], message.changed);
        known = { id: message.id, registers: message.state.registers };
      }
      waiting.delete(message.id);
      waiter?.resolve(message);
    }
  });

  socket.addEventListener("close", () => {
    for (const { resolve } of waiting.values()) {
      resolve({ type: "lost" });
    }
    waiting.clear();
  });

  return {
    get closed() {
      return socket.readyState >= WebSocket.CLOSING;
    },
    async send(request, onProgress) {
      if (socket.readyState === WebSocket.CLOSED) {
        return { type: "lost" };
      }
      const id = ++lastId;
      const text = JSON.stringify({ id, since: known.id, ...request });
      opened.then(() => socket.send(text));
      return new Promise((resolve) => waiting.set(id, { known, resolve, onProgress }));
    },
  };
}
