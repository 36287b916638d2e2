import type { MachineState } from "../../api/debug";
import { WARP_SIZE } from "../../model/warp";

export function laneOf({ thread }: MachineState): number {
  return thread.index % WARP_SIZE;
}

export function isSurfaceStore({ explanation }: MachineState): boolean {
  return !explanation?.name.startsWith("suld");
}
