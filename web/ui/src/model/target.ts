import type { Target } from "../api/types";

/** Orders PTX versions such as "8.6" and "10.0". */
export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}

export function describeTarget(target: Target): string {
  return [target.sm, target.ptx && `PTX ${target.ptx}`].filter(Boolean).join(", ");
}
