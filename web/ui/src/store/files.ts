import { messageOf } from "../api/http";
import type { PlaygroundDocument } from "../api/types";
import { languageOfFile, readSource } from "../model/files";
import type { Notices } from "./notices";
import type { Source } from "./source";

/** Opens a file as a document of its own, for the present target and level. One that cannot be opened changes nothing. */
export function createFileOpener(
  source: Source,
  limit: number,
  notices: Notices,
  open: (document: PlaygroundDocument, fileName: string) => void,
) {
  return async ([file, ...others]: File[]) => {
    if (!file) {
      return;
    }
    if (others.length > 0) {
      notices.warn("The playground holds one file at a time. Drop just one.");
      return;
    }
    try {
      const text = await readSource(file, limit);
      const language = languageOfFile(file.name);
      open({ ...source.settingsFor(language ?? source.languageId.value), source: text }, file.name);
      notices.inform(`Opened ${file.name}${language ? "" : ` as ${source.language.value?.name}`}`);
    } catch (error) {
      notices.warn(messageOf(error));
    }
  };
}
