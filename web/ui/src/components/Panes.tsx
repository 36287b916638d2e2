import { signal } from "@preact/signals";
import { ComparePane } from "./compare/ComparePane";
import { useStore } from "./context";
import { Split } from "./controls/Split";
import { DebuggerPane } from "./debugger/DebuggerPane";
import { StepPane } from "./debugger/StepPane";
import { OutputPane } from "./output/OutputPane";
import { SourcePane } from "./source/SourcePane";

const tabletQuery = matchMedia("(max-width: 1100px)");
const isTablet = signal(tabletQuery.matches);
tabletQuery.addEventListener("change", ({ matches }) => {
  isTablet.value = matches;
});

export function Panes() {
  const { source, compare } = useStore();
  const comparing = compare.shown.value;
  const code = (
    <Split
      name="source"
      label="Size of the source"
      direction={isTablet.value ? "column" : "row"}
      initial={50}
      first={<SourcePane />}
      second={!source.isPtx.value && !comparing && <OutputPane />}
    />
  );
  const workspace = (
    <Split
      name="code"
      label="Height of the code"
      direction="column"
      initial={65}
      first={code}
      second={!comparing && <StepPane />}
    />
  );
  return (
    <main class="panes">
      <Split
        name={comparing ? "comparison" : "workspace"}
        label="Width of the code"
        direction="row"
        initial={comparing ? 30 : isTablet.value ? 54 : 69}
        first={workspace}
        second={comparing ? <ComparePane /> : <DebuggerPane />}
      />
    </main>
  );
}
