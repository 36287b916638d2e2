import { computed, signal } from "@preact/signals";
import type { Argument, Variable } from "../api/types";
import { type Field, fieldOf, parseField, unparsedArgument } from "../model/fields";

/** The values of a module's constant and global variables. One with no field starts as the source declares it. */
export function createVariables(onEdit: () => void) {
  const declared = signal<Variable[]>([]);
  /** By name. A value outlives its variable, which an edit may bring back. */
  const fields = signal(new Map<string, Field>());

  const rows = computed(() =>
    declared.value.map((variable) => {
      const field = fields.value.get(variable.name);
      return { variable, field, parsed: field && parseField(field, variable) };
    }),
  );

  const given = computed<Argument[] | undefined>(() => {
    const all = rows.value.flatMap(({ variable, field, parsed }) =>
      field ? [{ name: variable.name, ...(parsed?.value ?? unparsedArgument(field)) }] : [],
    );
    return all.length > 0 ? all : undefined;
  });

  function load(loaded: Argument[] = []) {
    declared.value = [];
    fields.value = new Map(loaded.map((argument) => [argument.name ?? "", fieldOf(argument)]));
  }

  function set(name: string, field: Field | undefined) {
    const others = [...fields.value].filter(([other]) => other !== name);
    fields.value = new Map(field ? [...others, [name, field]] : others);
    onEdit();
  }

  /** The names that have a value but no variable. */
  const unknown = () => [...fields.value.keys()].filter((name) => !declared.value.some((v) => v.name === name));

  return { declared, rows, given, load, set, unknown };
}
