import type { ComponentChildren } from "preact";

interface SectionProps {
  title: string;
  /** Stands at the other end of the heading's line. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

/** One view of the debugger. */
export function Section({ title, aside, class: className = "", children }: SectionProps) {
  return (
    <section class={`section ${className}`} aria-label={title}>
      <div class="section-header">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
