import { type Chosen, JUNK } from "./folder";
import { formatCount } from "./text";

/** A whole disk may be dropped by mistake. */
const MAX_ENTRIES = 5000;

/** Lists the files in what was dropped. A junk folder is not entered, and stands as one empty file so that it is mentioned. */
export async function filesIn(entries: FileSystemEntry[]): Promise<Chosen[]> {
  const chosen: Chosen[] = [];
  const queue = [...entries];
  for (const entry of queue) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
      chosen.push({ path, file: await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)) });
    } else if (JUNK.test(entry.name) && !entries.includes(entry)) {
      chosen.push({ path: `${path}/`, file: new File([], entry.name) });
    } else {
      await listInto(queue, (entry as FileSystemDirectoryEntry).createReader());
    }
  }
  return chosen;
}

/** A reader gives a folder's entries a hundred at a time. */
async function listInto(queue: FileSystemEntry[], reader: FileSystemDirectoryReader): Promise<void> {
  const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
  if (queue.push(...some) > MAX_ENTRIES) {
    throw new Error(`That folder has more than ${formatCount(MAX_ENTRIES)} files. Open one that holds one program.`);
  }
  if (some.length > 0) {
    await listInto(queue, reader);
  }
}
