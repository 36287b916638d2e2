import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { isEmbedded } from "../../address";
import { Icon } from "../controls/Icon";

interface SectionProps {
  title: string;
  /** Stands at the other end of the heading's line. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

/** One part of the debugger, which its heading folds away. */
export function Section({ title, aside, class: className = "", children }: SectionProps) {
  // A frame has little room, and its arguments were chosen for it.
  const open = useSignal(!(isEmbedded && className === "launch"));
  const toggle = () => {
    open.value = !open.value;
  };
  return (
    <section class={`section ${className}`} aria-label={title}>
      <div class="section-header">
        <h2>
          <button type="button" aria-expanded={open.value} onClick={toggle}>
            <Icon name="chevron" />
            {title}
          </button>
        </h2>
        {aside}
      </div>
      {open.value && <div class="section-body">{children}</div>}
    </section>
  );
}
