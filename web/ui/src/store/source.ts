import { batch, computed, signal } from "@preact/signals";
import type { Program, Target, Toolchain } from "../api/types";
import { isOlder } from "../model/target";

export type Source = ReturnType<typeof createSource>;

/** The text and what it is compiled for. `onEdit` hears of every change that the user makes. */
export function createSource(toolchain: Toolchain, onEdit: () => void) {
  const languageId = signal("ptx");
  const text = signal("");
  const sm = signal(toolchain.defaultSm);
  /** Empty means the lowest that works. */
  const ptxVersion = signal("");
  const opt = signal("");
  const keepCalls = signal(false);

  const language = computed(() => toolchain.languages.find(({ id }) => id === languageId.value));
  const isPtx = computed(() => languageId.value === "ptx");
  const lowestPtx = computed(() => toolchain.sms.find(({ name }) => name === sm.value)?.minPtx ?? "");

  const program = computed<Program>(() => {
    const base = { language: languageId.value, source: text.value };
    if (isPtx.value) {
      return base;
    }
    const target = { sm: sm.value, ptx: ptxVersion.value || undefined };
    return { ...base, target, opt: opt.value, ...(keepCalls.value && { keepCalls: true }) };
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
      sm.value = loaded.target?.sm || toolchain.defaultSm;
      ptxVersion.value = loaded.target?.ptx ?? "";
      opt.value = loaded.opt || (language.value?.defaultOpt ?? "");
      keepCalls.value = loaded.keepCalls ?? false;
    });
  }

  function setText(value: string) {
    edit(() => {
      text.value = value;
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

  function setOpt(value: string) {
    edit(() => {
      opt.value = value;
    });
  }

  function setKeepCalls(value: boolean) {
    edit(() => {
      keepCalls.value = value;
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
    keepCalls,
    program,
    load,
    setText,
    setLanguage,
    setTarget,
    raiseTarget,
    setOpt,
    setKeepCalls,
  };
}
