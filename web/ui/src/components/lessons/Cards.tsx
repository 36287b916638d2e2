import type { Example, TourSummary } from "../../api/types";
import { plural } from "../../model/text";
import type { Store } from "../../store";
import { useStore } from "../context";
import { Prose } from "../controls/Prose";

const isProgram = ({ document }: Example) => document.view?.pane === "program";

function lackOfPrograms({ toolchain }: Store): string | false {
  return !toolchain.programs && (toolchain.nvcc.version ? "does not run on this server" : "needs the CUDA toolkit");
}

export function ExampleCard({ example, onOpened }: { example: Example; onOpened(): void }) {
  const store = useStore();
  const { language, target } = example.document;
  const languageName = store.toolchain.languages.find(({ id }) => id === language)?.name;
  const opcodes = new Set(example.instructions.map((name) => name.split(".")[0]));
  const lack = isProgram(example) ? lackOfPrograms(store) : !store.isAvailable(language) && "needs LLVM";
  const tags = [languageName, target?.sm, [...opcodes].join(", "), lack];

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
  const store = useStore();
  const { tour, examples } = store;
  const runsProgram = examples.some((example) => summary.examples.includes(example.id) && isProgram(example));
  const tags = ["Tour", plural(summary.stopCount, "stop"), runsProgram && lackOfPrograms(store)];

  function start() {
    tour.start({ id: summary.id, index: 0 });
    onOpened();
  }

  return (
    <button type="button" class="example-card tour-card" onClick={start}>
      <span class="example-title">{summary.title}</span>
      <span class="example-tags">{tags.filter(Boolean).join(" · ")}</span>
      <span class="example-description">{summary.description}</span>
    </button>
  );
}
