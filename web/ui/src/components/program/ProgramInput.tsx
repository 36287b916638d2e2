import { useRef } from "preact/hooks";
import { useStore } from "../context";
import { TextInput } from "../debugger/TextInput";

export function ProgramInput() {
  const { program } = useStore();
  const startsOpen = useRef(program.input.peek() !== undefined).current;
  return (
    <details class="section program-input" open={startsOpen}>
      <summary>Arguments and input</summary>
      <label for="program-arguments">Arguments</label>
      <TextInput id="program-arguments" value={program.commandLine.value} onInput={program.setCommandLine} />
      <label for="program-stdin">Standard input</label>
      <TextInput id="program-stdin" value={program.stdin.value} multiline onInput={program.setStdin} />
    </details>
  );
}
