import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Command, Location, MachineState, Motion } from "../api/debug";
import type { Breakpoints, Finding, Thread } from "../api/types";
import { withBreakpoint } from "../model/breakpoints";
import type { RegisterId } from "../model/registers";
import type { Side } from "./focus";
import type { Notices } from "./notices";
import type { Session } from "./session";

export type Debugger = ReturnType<typeof createDebugger>;

/** The ways to move through a session's run, and to look into it. */
export function createDebugger(
  { request: send, ...session }: Session,
  canRun: ReadonlySignal<boolean>,
  breakpoints: ReadonlySignal<Breakpoints>,
  notices: Notices,
) {
  const { state, progress } = session;
  const continuing = signal(0);
  /** Where the timeline has been dragged to, until the run is there. */
  const sought = signal<number | null>(null);

  /** Whether a run is going on that a look may interrupt, and whether the run is to go on after that. */
  let [canPeek, resumes] = [false, false];

  const running = computed(() => continuing.value > 0 || progress.value !== null);
  const canMove = computed(() => canRun.value && !state.value?.result);
  const canGoBack = computed(() => canRun.value && (state.value?.step !== 0 || !canMove.value));

  /** Whatever the user asks for ends a run that was only paused for a look. */
  function request(command: Command) {
    [canPeek, resumes] = [false, false];
    return send(command);
  }

  const seek = (step: number, thread?: Thread) => request({ type: "seek", step, thread });
  const move = (motion: Motion, stops = breakpoints.value) => request({ type: "move", motion, breakpoints: stops });

  async function travel(motion: "continue" | "reverse", stops?: Breakpoints) {
    // From the end, the only way forward is to run again.
    if (motion === "continue" && state.value?.result) {
      seek(0);
    }
    continuing.value++;
    let reached: MachineState | undefined;
    do {
      const moving = move(motion, stops);
      canPeek = motion === "continue";
      reached = await moving;
    } while (resumes && reached?.stopped === "paused");
    canPeek = false;
    continuing.value--;
  }

  /** The server answers nothing while it runs, so a view that opens meanwhile has the run pause for a moment. */
  function peek() {
    if (canPeek) {
      [canPeek, resumes] = [false, true];
      send({ type: "pause" });
    }
  }

  function runTo(side: Side, line: number, file = "") {
    return travel("continue", withBreakpoint(breakpoints.value, side, line, file));
  }

  /** Seeks with one request at a time, so that a drag skips the places that it has already left. */
  async function scrub(step: number) {
    const idle = sought.value === null;
    sought.value = step;
    if (idle) {
      for (let reached = -1; reached !== sought.value; ) {
        reached = sought.value;
        await seek(reached);
      }
      sought.value = null;
    }
  }

  async function findWriter(location: Location) {
    if ((await request({ type: "writer", ...location }))?.stopped === "unwritten") {
      notices.inform(
        `No instruction has written ${"register" in location ? location.register : "these bytes"} so far.`,
      );
    }
  }

  /** The server takes a name to mean the first register that has it. */
  async function findRegisterWriter({ name, nth }: RegisterId) {
    if (nth > 0) {
      notices.inform(`Several registers are named ${name}, and only the first can be followed to what wrote it.`);
    } else {
      await findWriter({ register: name });
    }
  }

  return {
    ...session,
    sought,
    running,
    canRun,
    canMove,
    canGoBack,
    move,
    seek,
    scrub,
    runTo,
    peek,
    findWriter,
    findRegisterWriter,
    step: () => move("step"),
    run: () => travel("continue"),
    reverse: () => travel("reverse"),
    pause: () => request({ type: "pause" }),
    restart: () => seek(0),
    select: (thread: Thread) => request({ type: "select", thread }),
    /** Goes to where a run would stop for the finding: just before its instruction. */
    visit: ({ step, thread }: Finding) => seek(Math.max(0, step - 1), thread),
  };
}
