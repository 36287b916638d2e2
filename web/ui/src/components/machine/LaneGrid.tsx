import type { ComponentChildren } from "preact";
import type { LaneRow, MachineState, Register } from "../../api/debug";
import type { Thread } from "../../api/types";
import { range } from "../../model/ranges";
import { type LaneTexts, laneTexts, nthAt } from "../../model/registers";
import { hasLane, type LaneStatus, STATUS_SIGNS, threadAt, WARP_SIZE } from "../../model/warp";
import { useStore } from "../context";
import { memo } from "../controls/memo";
import { CommonFormat, Inspector, ReadingButton } from "./Reading";
import { RegisterName } from "./RegisterName";
import { useLanes } from "./useLanes";
import { useLooks } from "./useLooks";
import { useRows } from "./useRows";
import { useStatuses } from "./useStatuses";

/** Of the code font at the size that the style sheet gives the cells. */
const CHARACTER_WIDTH_PX = 7.2;
const CELL_PADDING_PX = 13;
/** A heading's sign and two digits. */
const FEWEST_CHARACTERS = 5;

export function LaneGrid({ state: latest }: { state: MachineState }) {
  const { readings } = useStore();
  const { scroller, onScroll, from, to, gaps } = useRows(latest);
  const { sighting, stale } = useLooks([{ type: "lanes", from, count: to - from }]);
  // Names, marks and values all change together, when the values have come.
  const { registers, thread, warp } = sighting?.state ?? latest;
  const [look, answer] = [sighting?.looks[0], sighting?.answers[0]];
  const rows = registers.slice(from, to).map((register, offset) => {
    const position = from + offset;
    const row = look?.type === "lanes" && answer?.type === "lanes" ? answer.rows?.[position - look.from] : undefined;
    const texts = row && laneTexts(row.hex, register, readings.formatOf(register));
    return { register, position, nth: nthAt(registers, position), row, texts };
  });

  const statuses = useStatuses(warp);
  const characters = Math.max(FEWEST_CHARACTERS, ...rows.map(({ texts }) => texts?.longest ?? 0));
  const pitch = Math.ceil(characters * CHARACTER_WIDTH_PX + CELL_PADDING_PX);
  const lanes = useLanes(scroller, statuses.length, pitch, thread.index % WARP_SIZE);
  const columns = { thread, statuses, first: lanes.first, end: lanes.end };

  return (
    <>
      <div
        class="register-scroller"
        ref={scroller}
        aria-busy={stale}
        onScroll={() => {
          onScroll();
          lanes.onScroll();
        }}
      >
        <table
          class="lane-grid"
          aria-label="Registers by lane"
          aria-rowcount={registers.length + 1}
          aria-colcount={statuses.length + 1}
        >
          <Headings {...columns} pitch={pitch} />
          <tbody style={gaps}>
            {rows.map((row) => (
              <GridRow key={row.position} {...columns} {...row} />
            ))}
          </tbody>
        </table>
        {registers.length === 0 && <p class="hint">No registers here.</p>}
      </div>
      <Inspector registers={registers} />
    </>
  );
}

/** The lanes from `first` up to `end` are drawn. */
interface Columns {
  thread: Thread;
  statuses: LaneStatus[];
  first: number;
  end: number;
}

/** A row's cells, between two that keep the room of the lanes that are not drawn. */
function cells(
  { statuses, first, end }: Columns,
  pitch: number,
  draw: (lane: number, status: LaneStatus) => ComponentChildren,
) {
  const gap = (key: string, lanes: number) =>
    lanes > 0 && <td key={key} class="lane-gap" style={{ minWidth: `${lanes * pitch}px` }} aria-hidden="true" />;
  const drawn = range(end - first, first).map((lane) => draw(lane, statuses[lane] ?? "exited"));
  return [gap("before", first), ...drawn, gap("after", statuses.length - end)];
}

const Headings = memo(({ pitch, ...columns }: Columns & { pitch: number }) => {
  const { debug } = useStore();
  const { thread } = columns;
  return (
    <thead>
      <tr>
        <th scope="col" aria-label="Register">
          <CommonFormat />
        </th>
        {cells(columns, pitch, (lane, status) => (
          <th
            key={lane}
            scope="col"
            style={{ minWidth: `${pitch}px` }}
            data-status={status}
            aria-colindex={lane + 2}
            aria-current={lane === thread.index % WARP_SIZE}
          >
            <button
              type="button"
              class="bare"
              tabIndex={-1}
              title={`Lane ${lane} is ${status}. Select it`}
              onClick={() => debug.select(threadAt(thread, lane))}
            >
              <span class="status-sign" role="img" aria-label={status}>
                {STATUS_SIGNS[status]}
              </span>
              {lane}
            </button>
          </th>
        ))}
      </tr>
    </thead>
  );
});

interface GridRowProps extends Columns {
  register: Register;
  position: number;
  nth: number;
  row: LaneRow | undefined;
  texts: LaneTexts | undefined;
}

const GridRow = memo(({ register, position, nth, row, texts, ...columns }: GridRowProps) => {
  const { debug } = useStore();

  // The keyboard has the lane picker and the register's name for this, which spares the grid a button in each cell.
  async function findWriter(lane: number) {
    if (await debug.select(threadAt(columns.thread, lane))) {
      debug.findRegisterWriter({ name: register.name, nth });
    }
  }

  return (
    <tr data-register={register.name} aria-rowindex={position + 2}>
      <th scope="row">
        <span class="lane-row-name">
          <RegisterName register={register} nth={nth} />
          <ReadingButton register={register} nth={nth} />
        </span>
      </th>
      {cells(columns, 0, (lane, status) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: see findWriter
        <td
          key={lane}
          data-status={status}
          class={row && hasLane(row.justWritten, lane) ? "written" : undefined}
          aria-colindex={lane + 2}
          title={
            texts?.whole[lane]
              ? `${texts.whole[lane]} (${row?.hex[lane]}). Go to the instruction that wrote this`
              : "Not written"
          }
          onClick={() => findWriter(lane)}
        >
          {texts && (texts.shown[lane] || "·")}
        </td>
      ))}
    </tr>
  );
});
