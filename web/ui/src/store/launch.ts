import { batch, computed, signal } from "@preact/signals";
import type { Launch, Param, PtxFunction } from "../api/types";
import { defaultField, type Field, fieldOf, fits, parseField, unparsedArgument } from "../model/fields";
import {
  defaultGeometry,
  type Geometry,
  geometryOf,
  isSingleThread,
  parseByteCount,
  parseExtents,
} from "../model/geometry";
import { vectorOf } from "../model/vectors";
import type { Notices } from "./notices";

/** A value belongs to a name and a type, so it outlives reordering, and comes back when a type is changed back. */
function slotOf(param: Param): string {
  const { name, kind, type, size } = param;
  const vector = vectorOf(param);
  return `${name} ${kind} ${vector ? `${vector.type}x${vector.count}` : type} ${size}`;
}

/** Hands each value on to a parameter that has only been renamed: one in the same place, with the same type. */
function followRenames(fields: Record<string, Field>, before: Param[], after: Param[]): Record<string, Field> {
  const followed = { ...fields };
  const isIn = (params: Param[], { name }: Param) => params.some((other) => other.name === name);
  for (const [index, param] of after.entries()) {
    const old = before[index];
    const field = old && fields[slotOf({ ...param, name: old.name })];
    if (old && field && !isIn(after, old) && !isIn(before, param)) {
      followed[slotOf(param)] = field;
    }
  }
  return followed;
}

function kindOf(entry: PtxFunction): "kernel" | "function" {
  return entry.kernel ? "kernel" : "function";
}

export type LaunchForm = ReturnType<typeof createLaunchForm>;

/** The chosen function and its arguments. `onEdit` hears of every change that the user makes. */
export function createLaunchForm(notices: Notices, onEdit: () => void) {
  const functions = signal<PtxFunction[]>([]);
  const chosen = signal<Pick<PtxFunction, "name" | "sourceName"> | null>(null);
  const fields = signal<Record<string, Field>>({});
  const geometries = signal<{ kernel?: Geometry; function?: Geometry }>({});
  /** A document's launch, kept whole until a build tells which parameters its arguments belong to. */
  const unbound = signal<Launch | null>(null);

  const entry = computed(() => {
    const all = functions.value;
    // A C++ function's PTX name changes with its parameters; its source name does not.
    return (
      all.find(({ name }) => name === chosen.value?.name) ??
      all.find(({ sourceName }) => sourceName === chosen.value?.sourceName) ??
      all.find(({ kernel }) => kernel) ??
      all[0]
    );
  });

  const rows = computed(() =>
    (entry.value?.params ?? []).map((param) => {
      const slot = slotOf(param);
      const field = fields.value[slot] ?? defaultField(param);
      return { slot, param, field, parsed: parseField(field, param) };
    }),
  );

  /** Null for a plain function on one thread, which has no shape worth showing. */
  const shape = computed(() => {
    const current = entry.value;
    const text = current && (geometries.value[kindOf(current)] ?? (current.kernel && defaultGeometry(current)));
    if (!text) {
      return null;
    }
    const grid = parseExtents(text.grid);
    const block = parseExtents(text.block);
    return { text, grid, block, sharedBytes: parseByteCount(text.sharedBytes) };
  });

  const valid = computed(() => {
    const parts = [shape.value?.grid, shape.value?.block, shape.value?.sharedBytes];
    return [...parts, ...rows.value.map(({ parsed }) => parsed)].every((part) => !part?.error);
  });

  /** What a draft or link stores. A value that is not valid is kept as typed where a document can hold that. */
  const launch = computed<Launch | undefined>(() => {
    if (unbound.value || !entry.value) {
      return unbound.value ?? undefined;
    }
    return {
      entry: entry.value.name,
      grid: shape.value?.grid.value,
      block: shape.value?.block.value,
      sharedBytes: shape.value?.sharedBytes.value || undefined,
      args: rows.value.map(({ field, parsed }) => parsed.value ?? unparsedArgument(field)),
    };
  });

  function load(loaded: Launch | undefined) {
    batch(() => {
      functions.value = [];
      fields.value = {};
      geometries.value = {};
      chosen.value = loaded?.entry ? { name: loaded.entry, sourceName: loaded.entry } : null;
      unbound.value = loaded ?? null;
    });
  }

  /** `bareEntry` names the function around bare statements, which is chosen when it first appears. */
  function setFunctions(built: PtxFunction[], bareEntry?: string) {
    batch(() => {
      const before = entry.value?.params ?? [];
      const isBareEntry = ({ name }: PtxFunction) => name === bareEntry;
      const isNew = unbound.value ? !unbound.value.entry : !functions.value.some(isBareEntry);
      if (isNew) {
        chosen.value = built.find(isBareEntry) ?? chosen.value;
      }
      functions.value = built;
      fields.value = followRenames(fields.value, before, entry.value?.params ?? []);
      if (unbound.value && entry.value) {
        bind(unbound.value, entry.value);
        unbound.value = null;
      }
    });
  }

  function bind(loaded: Launch, target: PtxFunction) {
    const bound: Record<string, Field> = {};
    for (const [index, argument] of (loaded.args ?? []).entries()) {
      const param = target.params[index];
      if (param && fits(argument, param)) {
        bound[slotOf(param)] = fieldOf(argument, param);
      } else {
        notices.warn(`The saved argument ${index + 1} does not fit “${target.sourceName}”, so it was left out.`);
      }
    }
    fields.value = bound;
    chosen.value = target;
    if (target.kernel || !isSingleThread(loaded)) {
      geometries.value = { [kindOf(target)]: geometryOf(loaded) };
    }
  }

  function choose(name: string) {
    batch(() => {
      chosen.value = functions.value.find((candidate) => candidate.name === name) ?? null;
      onEdit();
    });
  }

  function setField(slot: string, field: Field) {
    batch(() => {
      fields.value = { ...fields.value, [slot]: field };
      onEdit();
    });
  }

  function setGeometry(geometry: Geometry) {
    batch(() => {
      if (entry.value) {
        geometries.value = { ...geometries.value, [kindOf(entry.value)]: geometry };
      }
      onEdit();
    });
  }

  return { functions, entry, rows, shape, valid, launch, saved: launch, load, setFunctions, choose, setField, setGeometry };
}
