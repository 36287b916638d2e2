import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { allFiles } from "../../src/model/documentFiles";
import { nameProblem } from "../../src/model/fileNames";
import { FakeStorage, Tab } from "./tabs.js";

const MAIN = "int main(int argc, char **argv) {\n}\n";
const KERNEL = "__global__ void k() {}\n";

function cudaTab() {
  const tab = new Tab(new FakeStorage());
  tab.store.chooseLanguage("cuda");
  return tab;
}

/** Chooses files as a folder's input gives them, and tells the names that the page then has, and what it said. */
async function open(contents, { store } = cudaTab()) {
  const fileAt = ([path, text]) =>
    Object.assign(new File([text], path.split("/").at(-1)), { webkitRelativePath: path });
  await store.openFiles(Object.entries(contents).map(fileAt));
  const files = allFiles(store.source.texts.value);
  return { files, names: files.map(({ name }) => name), said: store.notices.current.value.text };
}

test("the file with main is the main source, or else the kernel", async () => {
  for (const [contents, main] of [
    [{ "a.cu": KERNEL, "z.cpp": MAIN, "b.h": "" }, "z.cpp"],
    [{ "a.cu": "// int main() {}", "b.cuh": KERNEL, "c.cu": KERNEL }, "c.cu"],
    [{ "a.cpp": 'auto s = "int main() {"; int main();', "b.cu": KERNEL }, "b.cu"],
    [{ "p/a.h": "", "p/k.cuh": KERNEL }, "k.cuh"],
  ]) {
    assert.equal((await open(contents)).names[0], main);
  }
});

test("a folder gives its sources and what they include, and names the rest", async () => {
  const { names, said } = await open({
    "p/.git/hooks/a.c": MAIN,
    "p/.git/HEAD": "",
    "p/a.out": "\x7fELF\0",
    "p/data/table.txt": "1, 2",
    "p/Makefile": "all:",
    "p/src/main.cu": `#include "../data/table.txt"\n${MAIN}`,
    "p/src/exercise.cu": MAIN,
    "p/src/packed.h": "\0\0\0\x01",
  });
  assert.deepEqual(names, ["src/main.cu", "data/table.txt"]);
  assert.match(
    said,
    /own main: src\/exercise\.cu\. Left out, as no sources: \.git\/, a\.out, Makefile, src\/packed\.h\./,
  );
});

test("each file is read in its own encoding, with plain line ends", async () => {
  const header = Buffer.from("\uFEFF// é\r\n", "utf16le");
  const { files } = await open({ "a.cu": `\uFEFF${MAIN}`, "b.h": header, "c.h": Buffer.from("// é\r", "latin1") });
  assert.deepEqual(
    files.map(({ source }) => source),
    [MAIN, "// é\n", "// é\n"],
  );
});

test("files that cannot be opened change nothing, and the cause is named", async () => {
  const many = Object.fromEntries(Array.from({ length: 202 }, (_, index) => [`${index}.cu`, ""]));
  for (const [contents, cause] of [
    [many, /202 sources, and the limit is 201/],
    [{ "a.cu": "a".repeat(600_000), "b.h": "b".repeat(600_000) }, /too large/],
    [{ "a.ll": "", "b.ll": "" }, /Only CUDA sources/],
    [{ "a.png": "", "b.md": "" }, /no source among these/],
  ]) {
    const { files, said } = await open(contents);
    assert.deepEqual(files, [{ name: "main.cu", source: "the cuda example" }]);
    assert.match(said, cause);
  }
});

test("headers that the document includes join it where it seeks them", async () => {
  const tab = cudaTab();
  tab.type('#include "lib/b.h"');
  const { names } = await open({ "a.h": "int a;", "b.h": '#include "a.h"' }, tab);
  assert.deepEqual([tab.text, ...names], ['#include "lib/b.h"', "main.cu", "lib/b.h", "lib/a.h"]);
});

test("a name cannot leave the folder, or be taken", () => {
  for (const name of [
    "",
    "../a.h",
    "/a.h",
    "a//b.h",
    "a/",
    "-o",
    "a\\b.h",
    "c:a.h",
    "a.h",
    "a.h/b.h",
    "lib",
    "é".repeat(101),
  ]) {
    assert.ok(nameProblem(name, ["a.h", "lib/b.h"]), name);
  }
  for (const name of ["b.h", "lib/a.h", "my file.h", "__proto__", "é.h"]) {
    assert.equal(nameProblem(name, ["a.h", "lib/b.h"]), undefined);
  }
});

test("breakpoints stay with their file through edits and a new name", () => {
  const { source, breakpoints, fileTabs } = cudaTab().store;
  source.setText("one\ntwo", "constructor");
  breakpoints.toggle("source", 2, "constructor");
  breakpoints.toggle("source", 1);
  source.setText("zero\none\ntwo", "constructor");
  fileTabs.rename("constructor", "b.h");
  assert.deepEqual(breakpoints.all.value, { source: [1], files: { "b.h": [3] } });
});

test("nvcc waits for a pause in the typing, and for nothing else", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const tab = cudaTab();
  const compilesAfter = (change, milliseconds) => {
    const before = tab.compiles.length;
    change();
    mock.timers.tick(milliseconds);
    return tab.compiles.length - before;
  };
  const type = () => tab.store.source.setText(`${tab.text}x`);
  assert.equal(
    compilesAfter(() => tab.store.source.setCompiler("nvcc"), 20),
    1,
  );
  assert.deepEqual(
    [300, 300, 300, 1000].map((pause) => compilesAfter(type, pause)),
    [0, 0, 0, 1],
  );
  assert.equal(
    compilesAfter(() => tab.store.source.setCompiler("clang"), 20),
    1,
  );
  assert.equal(compilesAfter(type, 20), 1);
});

test("no mix of adding, renaming, replacing and removing files loses a text", () => {
  const kinds = ["add", "rename", "replace", "remove", "undo", "reload", "pause"];
  const actions = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(5)), { maxLength: 30 });
  const property = fc.property(actions, (chosen) => {
    const tab = cudaTab();
    const typed = [];
    for (const [count, [kind, choice]] of chosen.entries()) {
      const { source, fileTabs, history } = tab.store;
      const file = source.files.value[choice % source.files.value.length]?.name ?? "";
      const write = (name) => {
        typed.push(String.fromCharCode(0x4e00 + count).repeat(20));
        source.setText(typed.at(-1), name);
      };
      const perform = {
        add: () => write(`${count}.h`),
        rename: () => fileTabs.rename(file, `${count}.cu`),
        replace: () => write(file),
        remove: () => file && fileTabs.remove(file),
        undo: history.undo,
        reload: () => tab.reload(),
        pause: tab.life.save,
      };
      perform[kind]();
    }
    tab.close();
    const drafts = new Tab(tab.host.localStorage).store.drafts.all.value;
    const kept = drafts.flatMap(({ document }) => allFiles(document).map(({ source }) => source));
    assert.deepEqual(
      typed.filter((text) => !kept.includes(text)),
      [],
    );
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
