import { computed, signal } from "@preact/signals";
import type { View } from "../api/view";
import type { Comparison } from "./compare";
import type { createReadings } from "./readings";

const FIRST_TAB = "registers";
const FIRST_OUTPUT = "ptx";

/** How the page shows the document: the part of it that a link or a draft keeps. */
export function createView(compare: Comparison, readings: ReturnType<typeof createReadings>) {
  const machineTab = signal(FIRST_TAB);
  const outputTab = signal(FIRST_OUTPUT);
  const debuggerWidened = signal(false);
  const stepHeightened = signal(false);

  const saved = computed(() => {
    const view: View = {
      ...(compare.variant.value && { pane: compare.shown.value ? "compare" : "debugger" }),
      ...(machineTab.value !== FIRST_TAB && { tab: machineTab.value }),
      ...(outputTab.value !== FIRST_OUTPUT && { output: outputTab.value }),
      ...(readings.common.value && { format: readings.common.value }),
      ...(Object.keys(readings.own.value).length > 0 && { formats: readings.own.value }),
      ...(debuggerWidened.value && { wide: true }),
      ...(stepHeightened.value && { tall: true }),
    };
    return Object.keys(view).length > 0 ? view : undefined;
  });

  /** A document that has no view, such as an example, opens in the present one. */
  function load(view: View | undefined) {
    if (!view) {
      return;
    }
    if (view.pane && compare.variant.value) {
      compare.shown.value = view.pane === "compare";
    }
    machineTab.value = view.tab ?? FIRST_TAB;
    outputTab.value = view.output ?? FIRST_OUTPUT;
    readings.common.value = view.format ?? "";
    readings.own.value = view.formats ?? {};
    debuggerWidened.value = view.wide ?? false;
    stepHeightened.value = view.tall ?? false;
  }

  return { saved, load, controls: { machineTab, outputTab, debuggerWidened, stepHeightened } };
}
