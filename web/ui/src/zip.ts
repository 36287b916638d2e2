import { strToU8, zipSync } from "fflate";

export function zip(files: { name: string; source: string }[]): Uint8Array<ArrayBuffer> {
  return new Uint8Array(zipSync(Object.fromEntries(files.map(({ name, source }) => [name, strToU8(source)]))));
}
