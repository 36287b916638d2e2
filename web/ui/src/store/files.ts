import { messageOf } from "../api/http";
import type { Toolchain } from "../api/types";
import type { Notices } from "./notices";
import type { Opening } from "./opening";
import type { Source } from "./source";

export interface FilePage {
  source: Source;
  toolchain: Toolchain;
  opening: Opening;
}

/** Opens files that are chosen, or dropped with the `entries` that reach into folders. Those that cannot be opened change nothing. */
export function createFileOpener(page: FilePage, notices: Notices) {
  return async (files: File[], entries: FileSystemEntry[] = []) => {
    if (files.length + entries.length === 0) {
      return;
    }
    try {
      const { openFiles } = await import("./openFiles");
      notices.inform(await openFiles(page, files, entries));
    } catch (error) {
      notices.warn(messageOf(error));
    }
  };
}
