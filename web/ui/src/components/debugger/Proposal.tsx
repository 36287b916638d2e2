import { useStore } from "../context";

/** Says where a kernel's launch comes from, as far as the user has not given it. */
export function Proposal() {
  const { form } = useStore();
  const line = form.entry.value?.launchLine;
  const { guessed, overruled } = form.provenance.value;
  const sentences = [
    line && overruled.length === 0 && `From the launch on line ${line}.`,
    line && overruled.length > 0 && `The launch on line ${line} has ${overruled.join("; ")}.`,
    guessed.length > 0 && `Only guessed: ${guessed.join(", ")}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? <p class="proposal muted">{sentences.join(" ")}</p> : null;
}
