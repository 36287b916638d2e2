import { useMemo, useState } from "preact/hooks";
import type { TimelineEntry } from "../../api/types";
import { matchingEntries } from "../../model/program";
import { formatCount, plural } from "../../model/text";
import type { Run } from "../../store/execution";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { SourcePlace } from "../debugger/Findings";
import { Section } from "../debugger/Section";

/** Pages keep thousands of calls quick to paint, and the keyboard's way past them short. */
const PAGE_SIZE = 50;
const SEARCHABLE_FROM = 16;

export function ProgramTimeline({ run }: { run: Run }) {
  const { program } = useStore();
  const { timeline, result } = run;
  const visited = program.opened.value?.launch.number;
  const [search, setSearch] = useState("");
  const [wanted, setWanted] = useState(() => (visited ? timeline.findIndex(({ launch }) => launch === visited) : 0));
  const matches = useMemo(() => matchingEntries(timeline, search), [timeline, search]);
  const first = Math.floor(Math.max(0, Math.min(wanted, matches.length - 1)) / PAGE_SIZE) * PAGE_SIZE;
  const canOpen = !run.progress && !program.execution.stale.value;

  function onSearch(text: string) {
    setSearch(text);
    setWanted(0);
  }

  return (
    <Section title="Timeline" aside={<span class="muted">{plural(timeline.length, "call")}</span>}>
      {(timeline.length >= SEARCHABLE_FROM || search) && (
        <input
          type="search"
          class="text-input"
          aria-label="Search the timeline"
          placeholder="Search: copy, a name, #12"
          value={search}
          onInput={(event) => onSearch(event.currentTarget.value)}
        />
      )}
      {matches.length > PAGE_SIZE && <Pages first={first} count={matches.length} onChange={setWanted} />}
      <ol class="calls" aria-label="Calls">
        {matches.slice(first, first + PAGE_SIZE).map((index) => {
          const entry = timeline[index];
          return entry && <Call key={index} entry={entry} canOpen={canOpen} visited={visited} />;
        })}
      </ol>
      {matches.length === 0 && <p class="muted">No call matches.</p>}
      {result?.omitted && <Omitted count={result.omitted} launches={canOpen ? result.launches.length : 0} />}
    </Section>
  );
}

function Pages({ first, count, onChange }: { first: number; count: number; onChange(first: number): void }) {
  const end = Math.min(first + PAGE_SIZE, count);
  const [atStart, atEnd] = [first === 0, end === count];
  return (
    <div class="pages">
      <span class="muted" aria-live="polite">
        {formatCount(first + 1)} to {formatCount(end)} of {formatCount(count)}
      </span>
      <Button label="First calls" icon="back" look="icon" disabled={atStart} onClick={() => onChange(0)} />
      <Button
        label="Earlier calls"
        icon="previous"
        look="icon"
        disabled={atStart}
        onClick={() => onChange(first - 1)}
      />
      <Button label="Later calls" icon="chevron" look="icon" disabled={atEnd} onClick={() => onChange(end)} />
      <Button label="Last calls" icon="step" look="icon" disabled={atEnd} onClick={() => onChange(count)} />
    </div>
  );
}

function Call({ entry, canOpen, visited }: { entry: TimelineEntry; canOpen: boolean; visited?: number }) {
  const { program } = useStore();
  const { kind, call, summary, file, line, stream, launch, error } = entry;
  return (
    <li data-kind={kind} aria-current={!!launch && launch === visited}>
      <div>
        <code>{summary || call}</code>
        <span class="muted">
          {launch ? `launch ${formatCount(launch)}` : call}
          {stream && `, stream ${stream}`}
        </span>
        {error && <span class="call-error">{error}</span>}
      </div>
      {launch && (
        <button
          type="button"
          class="button open-launch"
          aria-label={`Step launch ${launch}`}
          aria-disabled={!canOpen}
          onClick={() => canOpen && program.open(launch)}
        >
          Step
        </button>
      )}
      <SourcePlace file={file} line={line} />
    </li>
  );
}

function Omitted({ count, launches }: { count: number; launches: number }) {
  const { program } = useStore();
  return (
    <p class="proposal muted">
      The timeline was full before the last {plural(count, "call")}.{" "}
      {launches > 0 && (
        <button type="button" class="place" onClick={() => program.open(launches)}>
          Step the last launch
        </button>
      )}
    </p>
  );
}
