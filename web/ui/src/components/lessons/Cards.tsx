import type { Example, TourSummary } from "../../api/types";
import { plural } from "../../model/text";
import { useStore } from "../context";
import { Prose } from "../controls/Prose";

export function ExampleCard({ example, onOpened }: { example: Example; onOpened(): void }) {
  const store = useStore();
  const { language, target } = example.document;
  const languageName = store.toolchain.languages.find(({ id }) => id === language)?.name;
  const opcodes = new Set(example.instructions.map((name) => name.split(".")[0]));
  const tags = [languageName, target?.sm, [...opcodes].join(", "), !store.isAvailable(language) && "needs LLVM"];

  function open() {
    store.tour.leave();
    store.openExample(example);
    onOpened();
  }

  return (
    <button type="button" class="example-card" aria-current={store.example.value === example} onClick={open}>
      <span class="example-title">{example.title}</span>
      <span class="example-tags">{tags.filter(Boolean).join(" · ")}</span>
      <span class="example-description">
        <Prose text={example.description} />
      </span>
    </button>
  );
}

export function TourCard({ summary, onOpened }: { summary: TourSummary; onOpened(): void }) {
  const { tour } = useStore();

  function start() {
    tour.start({ id: summary.id, index: 0 });
    onOpened();
  }

  return (
    <button type="button" class="example-card tour-card" onClick={start}>
      <span class="example-title">{summary.title}</span>
      <span class="example-tags">Tour · {plural(summary.stopCount, "stop")}</span>
      <span class="example-description">{summary.description}</span>
    </button>
  );
}
