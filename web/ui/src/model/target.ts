import type { Program, Target, Targets, Toolchain } from "../api/types";

/** Orders PTX versions such as "8.6" and "10.0". */
export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}

/** The major version, as documents name it. */
export function majorOf(version = ""): string {
  return version.split(".")[0] ?? "";
}

/** Those of the default LLVM stand in for a version that is not installed, as on the server. */
export function targetsOf(toolchain: Toolchain, llvm?: string): Targets {
  return toolchain.llvms?.find(({ id }) => id === majorOf(llvm)) ?? toolchain;
}

export const usesNvcc = ({ language, compiler }: Pick<Program, "language" | "compiler">) =>
  language === "cuda" && compiler === "nvcc";

/** nvcc has one PTX version. clang's architectures stand in where there is no toolkit. */
export function targetsFor(toolchain: Toolchain, program: Program): Targets {
  const { nvcc } = toolchain;
  return usesNvcc(program) && nvcc.version ? { ...nvcc, ptxVersions: [] } : targetsOf(toolchain, program.llvm);
}

export function describeTarget(target: Target): string {
  return [target.sm, target.ptx && `PTX ${target.ptx}`].filter(Boolean).join(", ");
}
