import { mainName } from "../../model/documentFiles";
import { useStore } from "../context";

/** The file to name with a line. The main source is named only while another file shows, whose line it would seem. */
export function useFileLabel(file: string | undefined): string {
  const { focus, source } = useStore();
  return file || (focus.file.value && mainName(source.texts.value));
}
