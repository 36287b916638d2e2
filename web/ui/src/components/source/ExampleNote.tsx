import { useStore } from "../context";
import { Prose } from "../controls/Prose";

export function ExampleNote() {
  const example = useStore().example.value;
  if (!example) {
    return null;
  }
  return (
    <details class="example-note" open>
      <summary>
        <span class="example-note-title">{example.title}</span>
        <span class="muted">{example.category}</span>
      </summary>
      <p>
        <Prose text={example.description} />
      </p>
    </details>
  );
}
