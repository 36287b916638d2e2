import { batch, signal } from "@preact/signals";
import type { Register } from "../api/debug";
import { formatsFor } from "../model/formats";
import { type RegisterId, widthOfRegister } from "../model/registers";
import { createMemoryChoices } from "./memory";

/** How registers and memory are read. An empty format means the type that the last instruction gave the register. */
export function createReadings() {
  const common = signal("");
  const own = signal<Record<string, string>>({});
  /** The register whose bits are on show. */
  const inspected = signal<RegisterId | null>(null);

  function formatOf(register: Register): string {
    const chosen = own.value[register.name] ?? common.value;
    const fitting: string[] = register.declared === "pred" ? [] : formatsFor(widthOfRegister(register));
    return fitting.includes(chosen) ? chosen : "";
  }

  function readAllAs(format: string) {
    batch(() => {
      common.value = format;
      own.value = {};
    });
  }

  function readAs(name: string, format: string) {
    own.value = { ...own.value, [name]: format };
  }

  const isInspected = ({ name, nth }: RegisterId) => inspected.value?.name === name && inspected.value.nth === nth;

  function inspect(id: RegisterId | null) {
    inspected.value = id && isInspected(id) ? null : id;
  }

  return { common, own, inspected, isInspected, formatOf, readAllAs, readAs, inspect, memory: createMemoryChoices() };
}
