import { signal } from "@preact/signals";

const THEME_KEY = "ptxplay.theme.v1";

type Theme = "light" | "dark";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** The theme in force: the system's, until the user picks one. */
export const theme = signal<Theme>("light");

function apply(chosen: string | null | undefined) {
  if (chosen === "light" || chosen === "dark") {
    document.documentElement.dataset.theme = chosen;
    theme.value = chosen;
  } else {
    theme.value = systemDark.matches ? "dark" : "light";
  }
}

export function startTheme(): void {
  systemDark.addEventListener("change", () => apply(document.documentElement.dataset.theme));
  try {
    apply(localStorage.getItem(THEME_KEY));
  } catch {
    apply(null);
  }
}

export function toggleTheme(): void {
  apply(theme.value === "dark" ? "light" : "dark");
  try {
    localStorage.setItem(THEME_KEY, theme.value);
  } catch {
    // With storage blocked, the choice lasts until the page closes.
  }
}
