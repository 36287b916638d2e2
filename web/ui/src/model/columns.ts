/** Columns that are `pitch` pixels wide, of which `room` pixels are in sight. */
export interface Columns {
  pitch: number;
  room: number;
  selected: number;
}

function isInSight({ pitch, room, selected }: Columns, left: number): boolean {
  return selected * pitch >= left - 1 && (selected + 1) * pitch <= left + room + 1;
}

/**
 * Where to scroll to from `left` when the columns change. The leftmost one keeps its place, unless that would hide
 * a selected one that is new or was in sight.
 */
export function leftShowing(now: Columns, left: number, before: Columns | undefined): number {
  const kept = before ? (left / before.pitch) * now.pitch : left;
  const follows = before?.selected !== now.selected || isInSight(before, left);
  return follows && !isInSight(now, kept) ? now.selected * now.pitch - Math.max(now.room - now.pitch, 0) / 2 : kept;
}
