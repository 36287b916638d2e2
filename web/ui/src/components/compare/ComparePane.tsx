import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { PtxFunction } from "../../api/types";
import type { Compiler } from "../../store/compiler";
import { useStore } from "../context";
import { Button } from "../controls/Button";
import { align, functionText } from "./align";
import { DiffView } from "./DiffView";
import { Sides } from "./Sides";
import { Verdict } from "./Verdict";

/** Takes the place of the output and the debugger, as two listings need the room of both. */
export function ComparePane() {
  const { compare } = useStore();
  const second = compare.compiler.value;
  return second && <Comparison second={second} />;
}

function Comparison({ second }: { second: Compiler }) {
  const { compare, compiler, form } = useStore();
  const ignoreNames = useSignal(true);
  const pane = useRef<HTMLElement>(null);
  // The button that opened this pane is hidden by it, and would drop the keyboard's focus.
  useEffect(() => pane.current?.focus(), []);

  const entry = form.entry.value;
  const otherName = compare.variant.value?.entry ?? entry?.name;
  const other = second.build.value?.output.functions.find(({ name }) => name === otherName);
  const onlyFunctions = entry && other && entry.name !== other.name;
  const a = listing(compiler, onlyFunctions ? entry : undefined);
  const b = listing(second, onlyFunctions ? other : undefined);
  const alignment = useMemo(
    () => (a && b ? align(a.text, b.text, ignoreNames.value ? [a.name, b.name] : undefined) : null),
    [a?.text, b?.text, a?.name, b?.name, ignoreNames.value],
  );
  const problem = problemOf(compiler, "first") ?? problemOf(second, "second");
  const absentVersion = second.diagnostics.value.find(({ severity, fix }) => severity === "warning" && fix?.patch.llvm);
  const count = alignment?.changes.length;

  return (
    <section
      class="pane compare-pane"
      aria-label="Comparison"
      aria-busy={second.pending.value}
      tabIndex={-1}
      ref={pane}
    >
      <div class="pane-header">
        <h2>Compare</h2>
        <span class="difference-count" role="status">
          {count === undefined || problem ? "" : `${count || "No"} ${count === 1 ? "difference" : "differences"}`}
        </span>
        <label class="switch" title="Leave out differences in register and label numbers, comments and the header">
          <input
            type="checkbox"
            checked={ignoreNames.value}
            onChange={(event) => {
              ignoreNames.value = event.currentTarget.checked;
            }}
          />
          Ignore renumbering
        </label>
        <div class="pane-tools">
          <Button
            label="Debugger"
            icon="step"
            look="quiet"
            title="Keep the comparison and go back"
            onClick={compare.hide}
          />
          <Button label="Close the comparison" icon="close" look="icon" onClick={() => compare.change(undefined)} />
        </div>
      </div>
      <Sides second={second} />
      {absentVersion && (
        <p class="callout" role="status">
          Second side: {absentVersion.message}
        </p>
      )}
      {alignment && a && b && !problem ? (
        <DiffView alignment={alignment} firstLines={[a.line, b.line]} />
      ) : (
        <p class="compare-problem" role="status">
          {problem ?? "Compiling…"}
        </p>
      )}
      <Verdict disabled={!!problem || !entry || !form.valid.value} />
    </section>
  );
}

function listing(compiler: Compiler, only?: PtxFunction) {
  const ptx = compiler.build.value?.output.ptx;
  if (ptx === undefined) {
    return undefined;
  }
  return only
    ? { text: functionText(ptx, only.ptxLine), line: only.ptxLine, name: only.name }
    : { text: ptx.trimEnd(), line: 1, name: "" };
}

function problemOf({ failed, diagnostics }: Compiler, which: string): string | undefined {
  const message = diagnostics.value.find(({ severity }) => severity === "error")?.message;
  return failed.value ? `The ${which} side does not compile: ${message}` : undefined;
}
