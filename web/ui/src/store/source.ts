import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Patch, Program, RunLine, Target, Toolchain } from "../api/types";
import { isOlder, majorOf, targetsOf } from "../model/target";

export type Source = ReturnType<typeof createSource>;

/** The text and what it is compiled for. `onEdit` hears of every change that the user makes. */
export function createSource(toolchain: Toolchain, onEdit: () => void) {
  const languageId = signal("ptx");
  const text = signal("");
  const sm = signal(toolchain.defaultSm);
  /** Empty means the lowest that works. */
  const ptxVersion = signal("");
  const opt = signal("");
  const llvm = signal(majorOf(toolchain.llvm));
  const keepCalls = signal(false);
  const fastMath = signal(false);
  const flags = signal<string[]>([]);

  const language = computed(() => toolchain.languages.find(({ id }) => id === languageId.value));
  const isPtx = computed(() => languageId.value === "ptx");
  const lowestPtx = computed(
    () => targetsOf(toolchain, llvm.value).sms.find(({ name }) => name === sm.value)?.minPtx ?? "",
  );

  const program = computed<Program>(() => {
    const base = { language: languageId.value, source: text.value };
    if (isPtx.value) {
      return base;
    }
    const target = { sm: sm.value, ptx: ptxVersion.value || undefined };
    return {
      ...base,
      target,
      opt: opt.value,
      // Even the default is named, so that a link still tells which it was after an upgrade.
      ...(llvm.value && { llvm: llvm.value }),
      ...(keepCalls.value && { keepCalls: true }),
      ...(fastMath.value && languageId.value === "cuda" && { fastMath: true }),
      ...(flags.value.length > 0 && { flags: flags.value }),
    };
  });

  function edit(change: () => void) {
    batch(() => {
      change();
      onEdit();
    });
  }

  function load(loaded: Program) {
    batch(() => {
      languageId.value = loaded.language;
      text.value = loaded.source;
      llvm.value = majorOf(loaded.llvm || toolchain.llvm);
      sm.value = loaded.target?.sm || targetsOf(toolchain, llvm.value).defaultSm;
      ptxVersion.value = loaded.target?.ptx ?? "";
      opt.value = loaded.opt || (language.value?.defaultOpt ?? "");
      keepCalls.value = loaded.keepCalls ?? false;
      fastMath.value = loaded.fastMath ?? false;
      // An equal list must not count as a change of the program.
      if (String(loaded.flags ?? []) !== String(flags.value)) {
        flags.value = loaded.flags ?? [];
      }
    });
  }

  function setterOf<T>(field: Signal<T>) {
    return (value: T) =>
      edit(() => {
        field.value = value;
      });
  }

  function setLanguage(id: string) {
    edit(() => {
      languageId.value = id;
      opt.value = language.value?.defaultOpt ?? "";
    });
  }

  /** Changes the parts that are given. A version too old for the sm gives way to the lowest that works. */
  function setTarget(target: Target) {
    edit(() => {
      sm.value = target.sm ?? sm.value;
      const version = target.ptx ?? ptxVersion.value;
      ptxVersion.value = isOlder(version, lowestPtx.value) ? "" : version;
    });
  }

  /** Meets a diagnostic's needs, without pinning a version that was left to choose itself. */
  function raiseTarget(needs: Target) {
    setTarget(needs.sm && !ptxVersion.value ? { sm: needs.sm } : needs);
  }

  /** Replaces the fields that a fix names. */
  function patch(fields: Patch) {
    edit(() =>
      load({
        ...program.value,
        ...(isPtx.value && { llvm: llvm.value, target: { sm: sm.value } }),
        ...(fields.language && { opt: undefined }),
        ...fields,
      }),
    );
  }

  /** Compiles as a RUN line does: with llc alone, and for its target even where that is in error. */
  function followRun(run: RunLine) {
    edit(() => {
      sm.value = run.target.sm || sm.value;
      ptxVersion.value = run.target.ptx ?? "";
      opt.value = "llc";
      flags.value = run.flags;
    });
  }

  return {
    languageId,
    language,
    isPtx,
    text,
    sm,
    ptxVersion,
    lowestPtx,
    opt,
    llvm,
    keepCalls,
    fastMath,
    flags,
    program,
    load,
    setText: setterOf(text),
    setLanguage,
    setTarget,
    raiseTarget,
    patch,
    followRun,
    setOpt: setterOf(opt),
    setLlvm: setterOf(llvm),
    setKeepCalls: setterOf(keepCalls),
    setFastMath: setterOf(fastMath),
    setFlags: setterOf(flags),
  };
}
