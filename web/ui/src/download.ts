import { allFiles, mainName, type Texts } from "./model/documentFiles";

/** Has the browser save a file. */
export function download(name: string, contents: BlobPart): void {
  const link = document.createElement("a");
  // A browser would add .txt to the name of plain text.
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves all of a document's files as one zip archive, which keeps their folders. */
export async function downloadFiles(texts: Texts): Promise<void> {
  const { zip } = await import("./zip");
  download(
    mainName(texts)
      .replace(/^.*\/|\.[^.]*$/g, "")
      .concat(".zip"),
    zip(allFiles(texts)),
  );
}
