import { useLayoutEffect, useRef } from "preact/hooks";
import { plainText } from "../../model/output";
import type { Run } from "../../store/execution";
import { Section } from "../debugger/Section";

/** How near its end the output must be scrolled for it to follow what comes, in pixels. */
const FOLLOW_MARGIN = 24;

export function ProgramOutput({ run }: { run: Run }) {
  const view = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) {
      view.current?.scrollTo(0, view.current.scrollHeight);
    }
  }, [run.output]);

  function onScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: { currentTarget: HTMLElement }) {
    follows.current = scrollHeight - scrollTop - clientHeight < FOLLOW_MARGIN;
  }

  if (run.output.length === 0) {
    return run.result?.status === "ok" ? <p class="section muted">The program printed nothing.</p> : null;
  }
  return (
    <Section title="Output">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard */}
      <pre class="stdout program-output" tabIndex={0} ref={view} onScroll={onScroll}>
        {run.output.map(({ stream, text }, index) => (
          <span key={index} class={stream === "stderr" ? "stderr" : undefined}>
            {plainText(text)}
          </span>
        ))}
      </pre>
      {run.result?.timed && <p class="proposal muted">The times that the program measures are not a GPU's.</p>}
    </Section>
  );
}
