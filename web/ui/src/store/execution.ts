import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Interim } from "../api/debug";
import type { DebugConnection, Outcome } from "../api/socket";
import type { Execution, PlaygroundDocument, Progress, TimelineEntry } from "../api/types";
import { appendChunks, type Chunk, wholeOutput } from "../model/output";

const CONNECTION_LOST = "The connection to the server was lost. Run the program again.";
/** A program may print faster than the page can paint. */
const PAINT_DELAY_MS = 50;

/** One run of a whole program, as far as it has got. */
export interface Run {
  document: PlaygroundDocument;
  output: Chunk[];
  timeline: TimelineEntry[];
  /** Set until it ends, with a result or an error. */
  progress?: Progress;
  result?: Execution;
  error?: string;
}

/** Runs `subject` when asked to, on a connection of its own, so that stepping never waits for it. */
export function createExecution(connect: () => DebugConnection, subject: ReadonlySignal<PlaygroundDocument>) {
  const run = signal<Run | null>(null);
  let connection: DebugConnection | undefined;
  /** What has come for the present run and is not painted yet. */
  let unpainted: Interim[] | undefined;

  const running = computed(() => run.value?.progress !== undefined);
  const ran = computed(() => run.value?.document);
  /** Undoing an edit makes the results true again. */
  const stale = computed(() => !!ran.value && JSON.stringify(ran.value) !== JSON.stringify(subject.value));

  function paint(messages: Interim[]) {
    if (messages === unpainted && messages.length > 0 && run.value) {
      run.value = advance(run.value, messages.splice(0));
    }
  }

  async function start() {
    if (running.value) {
      return;
    }
    if (!connection || connection.closed) {
      connection = connect();
    }
    const [document, messages]: [PlaygroundDocument, Interim[]] = [subject.value, []];
    unpainted = messages;
    run.value = { document, output: [], timeline: [], progress: { phase: "building" } };
    const outcome = await connection.send({ type: "execute", document, checks: true }, (_, message) => {
      if (messages.push(message) === 1) {
        setTimeout(paint, PAINT_DELAY_MS, messages);
      }
    });
    batch(() => {
      paint(messages);
      if (messages === unpainted && run.value) {
        run.value = finish(run.value, outcome);
      }
    });
  }

  function stop() {
    if (running.value) {
      connection?.send({ type: "stop" });
    }
  }

  function forget() {
    stop();
    unpainted = undefined;
    run.value = null;
  }

  return { run, running, stale, start, stop, forget };
}

function advance(run: Run, messages: Interim[]): Run {
  const printed = messages.filter((message) => message.type === "output");
  const entries = messages.flatMap((message) => (message.type === "timeline" ? message.entries : []));
  return {
    ...run,
    output: printed.length > 0 ? appendChunks(run.output, printed) : run.output,
    timeline: entries.length > 0 ? [...run.timeline, ...entries] : run.timeline,
    progress: messages.filter((message) => message.type === "progress").at(-1)?.progress ?? run.progress,
  };
}

function finish({ document, output, timeline }: Run, outcome: Outcome): Run {
  if (outcome.type === "executed") {
    const result = outcome.execution;
    return { document, result, output: wholeOutput(output, result), timeline: result.timeline };
  }
  return { document, output, timeline, error: outcome.type === "error" ? outcome.error : CONNECTION_LOST };
}
