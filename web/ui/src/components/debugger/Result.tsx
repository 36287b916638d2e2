import type { Memory, RunResult } from "../../api/types";
import { formatBits } from "../../model/formats";
import { isPlainBits } from "../../model/layouts";
import { errorOf } from "../../model/place";
import { formatCount, plural } from "../../model/text";
import { useStore } from "../context";
import { Icon } from "../controls/Icon";
import { Place } from "./Findings";
import { Section } from "./Section";

const FAILURES: Record<string, string> = {
  fault: "The program faulted",
  unsupported: "This is not emulated",
  limit: "The run reached a limit",
};

interface ResultProps {
  result: RunResult;
  /** Why the checks may have missed races. */
  unchecked: string | undefined;
}

export function Result({ result, unchecked }: ResultProps) {
  const { form } = useStore();
  const params = form.entry.value?.params ?? [];
  const count = <span class="muted">{plural(result.instructions, "instruction")}</span>;
  return (
    <Section title="Result" class="result" aside={count}>
      {result.status === "ok" ? <Verdict result={result} unchecked={unchecked} /> : <Failure result={result} />}
      {result.return && <Returned value={result.return} />}
      {result.stdout && <Stdout text={result.stdout} />}
      {result.args.map(
        (memory, index) =>
          memory && <BufferView key={index} name={params[index]?.name || `argument ${index + 1}`} memory={memory} />,
      )}
      {result.variables?.map((memory) => (
        <BufferView key={memory.name} name={memory.name} memory={memory} />
      ))}
    </Section>
  );
}

/** What a run that has not ended has printed. */
export function Printed({ text }: { text: string }) {
  return text ? (
    <Section title="Printed so far">
      <Stdout text={text} />
    </Section>
  ) : null;
}

function Stdout({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard
    <pre class="stdout" tabIndex={0}>
      {text}
    </pre>
  );
}

/** The tick is only for a run that the checks saw whole and found clean. A returned value needs none beside it. */
function Verdict({ result, unchecked }: ResultProps) {
  const { findings, unset } = result;
  if (findings.length > 0 || unchecked || unset) {
    return (
      <p class="callout warning">
        <Icon name="warning" />
        {findings.length > 0
          ? `Ended with ${plural(findings.length, "finding")}. A GPU may give other results.`
          : "Ended."}
        {unchecked && ` Races may have been missed: ${unchecked}.`}
        {unset && ` The launch does not set ${unset.join(", ")}, so these may not be the program's results.`}
      </p>
    );
  }
  return result.return ? null : (
    <p class="callout ok">
      <Icon name="ok" />
      Ran to the end.
    </p>
  );
}

function Returned({ value }: { value: NonNullable<RunResult["return"]> }) {
  // The type does not say whether such an integer has a sign.
  const isSignless = isPlainBits(value.type) && value.text.startsWith("-");
  return (
    <div class="returned">
      <span class="returned-label">
        Returned <code>{value.sourceType || value.type}</code>
      </span>
      {value.text && <span class="returned-text">{value.text}</span>}
      <span class="returned-hex">{value.hex}</span>
      {isSignless && <span class="returned-label">or {formatBits("unsigned", value.hex)}, read as unsigned</span>}
    </div>
  );
}

function Failure({ result }: { result: RunResult }) {
  const { file, line = 0, ptxLine = 0 } = errorOf(result) ?? {};
  return (
    <div class="callout error">
      <Icon name="error" />
      <div>
        <strong>{FAILURES[result.status] ?? "The run stopped"}</strong>
        <p>{result.message}</p>
        <Place file={file} line={line} ptxLine={ptxLine} />
      </div>
    </div>
  );
}

function BufferView({ name, memory }: { name: string; memory: Memory }) {
  const { type, count, values } = memory;
  return (
    <details class="buffer" open data-buffer={name}>
      <summary>
        <code>{name}</code>
        <span class="muted">
          {type} × {formatCount(count)}
          {values.length < count && `, the first ${values.length} shown`}
        </span>
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard */}
      <ol class="cells" start={0} data-width={cellWidth(values)} aria-label={`Elements of ${name}`} tabIndex={0}>
        {values.map((value, index) => (
          <li key={index} data-index={index}>
            {value}
          </li>
        ))}
      </ol>
    </details>
  );
}

function cellWidth(values: string[]): "narrow" | "medium" | "wide" {
  const longest = Math.max(0, ...values.map((value) => value.length));
  if (longest > 12) {
    return "wide";
  }
  return longest > 6 ? "medium" : "narrow";
}
