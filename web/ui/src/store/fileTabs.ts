import { batch } from "@preact/signals";
import type { Program } from "../api/types";
import { textOf } from "../model/documentFiles";
import type { createBreakpoints } from "./breakpoints";
import type { Focus } from "./focus";
import type { Notices } from "./notices";
import type { Source } from "./source";

interface Page {
  source: Source;
  focus: Focus;
  breakpoints: ReturnType<typeof createBreakpoints>;
  notices: Notices;
  /** Opens the document with other texts, so that Undo brings these back. */
  rewrite(program: Program, shown: string): void;
}

/** What the user does with the files of the open document. */
export function createFileTabs({ source, focus, breakpoints, notices, rewrite }: Page) {
  const identities = new Map<string, object>();

  /** Stands for a file whatever it is renamed to. */
  function identityOf(file: string): object {
    const identity = identities.get(file) ?? {};
    identities.set(file, identity);
    return identity;
  }

  function add(name: string) {
    batch(() => {
      source.setText(textOf(source.texts.value, name) ?? "", name);
      focus.jumpTo(0, 0, name);
    });
  }

  function rename(file: string, name: string) {
    batch(() => {
      source.rename(file, name);
      if (file) {
        identities.set(name, identityOf(file));
        identities.delete(file);
        breakpoints.renameFile(file, name);
        focus.show(name);
      }
    });
  }

  function remove(file: string) {
    const { files = [], ...program } = source.program.value;
    const others = files.filter(({ name }) => name !== file);
    rewrite({ ...program, files: others }, "");
    notices.inform(`Removed ${file}. Undo brings it back.`);
  }

  return { identityOf, add, rename, remove };
}
