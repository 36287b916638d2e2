import { useMemo } from "preact/hooks";
import type { Warp } from "../../api/debug";
import { type LaneStatus, lanesIn, statusOf } from "../../model/warp";

/** The status of each lane that the warp has. It is the same array until one changes. */
export function useStatuses(warp: Warp): LaneStatus[] {
  const statuses = lanesIn(warp.present).map((lane) => statusOf(warp, lane));
  return useMemo(() => statuses, [statuses.join()]);
}
