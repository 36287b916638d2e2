import type { Equivalence } from "./equivalence";
import type { Instruction } from "./instruction";
import type { Assembly, Name } from "./tools";
import type { Tour, TourSummary } from "./tour";
import type { Compiled, Example, PlaygroundDocument, Program, Toolchain } from "./types";

const UNREACHABLE = "The server cannot be reached. Check that it is still running.";
const RETRY_UNREACHABLE_MS = 2000;

export class ApiError extends Error {
  /** Set when the same request may succeed later. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export type Api = ReturnType<typeof createApi>;

export function createApi(base: URL) {
  async function request<T>(path: string, init?: RequestInit): Promise<T> {
    const response = await fetch(new URL(`api/v1/${path}`, base), init).catch(() => {
      throw new ApiError(UNREACHABLE, RETRY_UNREACHABLE_MS);
    });
    if (!response.ok) {
      throw await refusal(response);
    }
    return response.json();
  }

  function post<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
    const headers = { "Content-Type": "application/json" };
    return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  }

  return {
    toolchain: () => request<Toolchain>("toolchain"),
    examples: () => request<Example[]>("examples"),
    tours: () => request<TourSummary[]>("tours"),
    tour: (id: string) => request<Tour>(`tours/${encodeURIComponent(id)}`),
    compile: (program: Program, signal: AbortSignal) => post<Compiled>("compile", program, signal),
    assemble: (program: Program, signal: AbortSignal) => post<Assembly>("ptxas", program, signal),
    names: (llvm: string) => request<Name[]>(`names?llvm=${encodeURIComponent(llvm)}`),
    equivalence: (document: PlaygroundDocument, signal: AbortSignal) =>
      post<Equivalence>("equivalence", document, signal),
    saveLink: (document: PlaygroundDocument) => post<{ id: string }>("snippets", document),
    // A name holds only letters, digits, dots and colons, which a path takes as they are.
    describe: (name: string) => request<Instruction>(`instructions/${name}`),
    loadLink: (id: string) => request<PlaygroundDocument>(`snippets/${encodeURIComponent(id)}`),
  };
}

async function refusal(response: Response): Promise<ApiError> {
  // A proxy in front of the server may answer with a page of its own.
  const body: { error?: string } = await response.json().catch(() => ({}));
  const seconds = Number(response.headers.get("Retry-After"));
  return new ApiError(
    body.error ?? `The server answered ${response.status}.`,
    seconds > 0 ? seconds * 1000 : undefined,
  );
}
