import type { MachineState } from "../../api/debug";

export const WARP_SIZE = 32;

export function laneOf({ thread }: MachineState): number {
  return thread.index % WARP_SIZE;
}

export function isSurfaceStore({ explanation }: MachineState): boolean {
  return !explanation?.name.startsWith("suld");
}
