import type { DebugReply, DebugRequest } from "./debug";

const CONNECTION_LOST = "The connection to the server was lost. Step or run to reconnect.";
const REPLY_TYPES = new Set(["state", "lanes", "memory", "error", "cancelled"]);

/** One connection to the debugger. Once closed it stays closed: its session on the server is gone. */
export interface DebugConnection {
  readonly closed: boolean;
  /** Never rejects: a lost connection is an error reply. */
  send(request: DebugRequest): Promise<DebugReply>;
}

export function connectDebugger(base: URL): DebugConnection {
  const url = new URL("api/v1/debug", base);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  const waiting = new Map<number, (reply: DebugReply) => void>();
  let lastId = 0;

  socket.addEventListener("message", (event) => {
    const reply: DebugReply & { id: number } = JSON.parse(event.data);
    if (REPLY_TYPES.has(reply.type)) {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    }
  });

  socket.addEventListener("close", () => {
    for (const resolve of waiting.values()) {
      resolve({ type: "error", error: CONNECTION_LOST });
    }
    waiting.clear();
  });

  return {
    get closed() {
      return socket.readyState >= WebSocket.CLOSING;
    },
    send(request) {
      const id = ++lastId;
      opened.then(() => socket.send(JSON.stringify({ id, ...request })));
      return new Promise((resolve) => waiting.set(id, resolve));
    },
  };
}
