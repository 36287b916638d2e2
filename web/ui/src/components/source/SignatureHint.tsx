import type { Name } from "../../api/types";
import { splitType } from "../../model/calls";

interface SignatureHintProps {
  name: Name;
  /** The name as it was typed, with any type suffixes. */
  callee: string;
  argument: number;
}

export function SignatureHint({ name, callee, argument }: SignatureHintProps) {
  const { result, params } = splitType(name.type ?? "");
  const mayBeOverloaded = callee !== name.name || /^llvm\.(?!nvvm\.)/.test(callee);
  return (
    <div class="signature-hint" role="status">
      <code>
        {result} {name.name}(
        {params.map((param, index) => [index > 0 && ", ", index === argument ? <b key={index}>{param}</b> : param])})
      </code>
      {name.proposal && <p class="muted">A proposal's spelling, which the playground translates.</p>}
      {mayBeOverloaded && <p class="muted">An overload takes other types in the same places.</p>}
    </div>
  );
}
