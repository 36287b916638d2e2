import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { LaneRow, MachineState, Register } from "../../api/debug";
import { formatBits } from "../../model/formats";
import { readingOf, shortenedRow } from "../../model/registers";
import { hasLane, lanesIn, STATUS_SIGNS, statusOf, WARP_SIZE } from "../../model/warp";
import { useStore } from "../context";
import { CommonFormat, Inspector, ReadingButton } from "./Reading";
import { RegisterName } from "./RegisterName";
import { useRows } from "./useRows";

/** Some rows of one state's registers, with the values of every lane. */
interface Loaded {
  state: MachineState;
  from: number;
  rows: LaneRow[];
}

export function LaneGrid({ state: latest }: { state: MachineState }) {
  const { debug } = useStore();
  const loaded = useSignal<Loaded | null>(null);
  // Names, marks and values all change together, when the values have come.
  const state = loaded.value?.state ?? latest;
  const { scroller, onScroll, from, to, gaps } = useRows(state);
  const selected = state.thread.index % WARP_SIZE;
  const lanes = lanesIn(state.warp.present);

  useLayoutEffect(() => {
    debug.readLanes(from, to - from).then((rows) => {
      // Where no values came for the state on screen, no older ones may stand in for them.
      if (rows || debug.state.peek() === latest) {
        loaded.value = { state: latest, from, rows: rows ?? [] };
      }
    });
  }, [latest, from, to]);
  useLayoutEffect(() => revealSelected(scroller.current), [selected, loaded.value === null]);

  const rowAt = (position: number) => loaded.value?.rows[position - loaded.value.from];
  const stale = loaded.value?.state !== latest;
  return (
    <>
      <div class="register-scroller" ref={scroller} onScroll={onScroll} aria-busy={stale}>
        <table class="lane-grid" aria-label="Registers by lane" aria-rowcount={state.registers.length + 1}>
          <thead>
            <tr>
              <th scope="col" aria-label="Register">
                <CommonFormat />
              </th>
              {lanes.map((lane) => (
                <LaneHeading key={lane} state={state} lane={lane} />
              ))}
            </tr>
          </thead>
          <tbody style={gaps}>
            {state.registers.slice(from, to).map((register, offset) => (
              <GridRow
                key={from + offset}
                state={state}
                register={register}
                row={rowAt(from + offset)}
                position={from + offset}
              />
            ))}
          </tbody>
        </table>
        {state.registers.length === 0 && <p class="hint">No registers here.</p>}
      </div>
      <Inspector registers={state.registers} />
    </>
  );
}

function threadAt({ thread }: MachineState, lane: number) {
  return { block: thread.block, index: thread.index - (thread.index % WARP_SIZE) + lane };
}

function LaneHeading({ state, lane }: { state: MachineState; lane: number }) {
  const { debug } = useStore();
  const status = statusOf(state.warp, lane);
  return (
    <th scope="col" data-status={status} aria-current={lane === state.thread.index % WARP_SIZE}>
      <button
        type="button"
        class="bare"
        tabIndex={-1}
        title={`Lane ${lane} is ${status}. Select it`}
        onClick={() => debug.select(threadAt(state, lane))}
      >
        <span class="status-sign" role="img" aria-label={status}>
          {STATUS_SIGNS[status]}
        </span>
        {lane}
      </button>
    </th>
  );
}

interface GridRowProps {
  state: MachineState;
  register: Register;
  row: LaneRow | undefined;
  position: number;
}

function GridRow({ state, register, row, position }: GridRowProps) {
  const { debug, readings } = useStore();
  const format = readings.formatOf(register);
  const reading = readingOf(register, format);
  const texts = row?.hex.map((hex) => formatBits(reading, hex)) ?? [];
  const shown = !format && /^[bus]64$/.test(reading) ? shortenedRow(texts) : texts;

  // The keyboard has the lane picker and the register's name for this, which spares the grid a button in each cell.
  async function findWriter(lane: number) {
    if (await debug.select(threadAt(state, lane))) {
      debug.findWriter({ register: register.name });
    }
  }

  return (
    <tr data-register={register.name} aria-rowindex={position + 2}>
      <th scope="row">
        <span class="lane-row-name">
          <RegisterName register={register} />
          <ReadingButton register={register} />
        </span>
      </th>
      {lanesIn(state.warp.present).map((lane) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: see findWriter
        <td
          key={lane}
          data-status={statusOf(state.warp, lane)}
          class={row && hasLane(row.justWritten, lane) ? "written" : undefined}
          title={
            texts[lane] ? `${texts[lane]} (${row?.hex[lane]}). Go to the instruction that wrote this` : "Not written"
          }
          onClick={() => findWriter(lane)}
        >
          {row && (shown[lane] || "·")}
        </td>
      ))}
    </tr>
  );
}

function revealSelected(scroller: HTMLElement | null) {
  const heading = scroller?.querySelector('thead [aria-current="true"]')?.getBoundingClientRect();
  const names = scroller?.querySelector("th")?.getBoundingClientRect();
  const right = scroller?.getBoundingClientRect().right ?? 0;
  if (scroller && heading && names && (heading.left < names.right || heading.right > right)) {
    scroller.scrollLeft += (heading.left + heading.right - names.right - right) / 2;
  }
}
