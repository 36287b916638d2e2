import type { Register } from "../../api/debug";
import { useStore } from "../context";

export function RegisterName({ register, nth }: { register: Register; nth: number }) {
  const { debug } = useStore();
  const { name, declared, justRead, justWritten } = register;
  return (
    <span class="register-name">
      <button
        type="button"
        class="bare"
        title={`Declared .${declared}. Go to the instruction that wrote it`}
        onClick={() => debug.findRegisterWriter({ name, nth })}
      >
        {name}
      </button>
      <span class="marks">
        {justRead && <Mark kind="read" />}
        {justWritten && <Mark kind="written" />}
      </span>
    </span>
  );
}

function Mark({ kind }: { kind: "read" | "written" }) {
  return (
    <span class={`mark ${kind}`} role="img" aria-label={`just ${kind}`} title={`Just ${kind}`}>
      {kind === "read" ? "R" : "W"}
    </span>
  );
}
