import type { Example } from "../../api/types";
import { useStore } from "../context";
import { Dialog } from "../controls/Dialog";
import { Prose } from "../controls/Prose";

export function ExamplesDialog({ onClose }: { onClose(): void }) {
  const { examples } = useStore();
  const categories = [...new Set(examples.map(({ category }) => category))];
  return (
    <Dialog title="Examples" size="wide" onClose={onClose}>
      {(close) =>
        categories.map((category) => (
          <section key={category} class="example-group">
            <h3>{category}</h3>
            <div class="example-cards">
              {examples
                .filter((example) => example.category === category)
                .map((example) => (
                  <ExampleCard key={example.id} example={example} onOpened={close} />
                ))}
            </div>
          </section>
        ))
      }
    </Dialog>
  );
}

function ExampleCard({ example, onOpened }: { example: Example; onOpened(): void }) {
  const store = useStore();
  const { language, target } = example.document;
  const languageName = store.toolchain.languages.find(({ id }) => id === language)?.name;
  const tags = [languageName, target?.sm, !store.isAvailable(language) && "needs LLVM"];

  function open() {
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
