import type { Instruction } from "../../api/types";

export function InstructionCard({ instruction }: { instruction: Instruction }) {
  const { name, summary, caveat, fidelity, needs, terms } = instruction;
  return (
    <div class="instruction-card" role="status">
      <code class="instruction-name">{name}</code>
      <p>{summary}</p>
      {terms.length > 0 && (
        <dl>
          {terms.map(({ suffix, meaning }) => [<dt key={suffix}>.{suffix}</dt>, <dd key={meaning}>{meaning}</dd>])}
        </dl>
      )}
      {caveat && <p class="caveat">{caveat}</p>}
      <p class="instruction-facts">
        <span class="fidelity" data-exact={fidelity.startsWith("matched")}>
          {fidelity}
        </span>
        <span>
          from {needs.sm}, PTX {needs.ptx}
        </span>
      </p>
    </div>
  );
}
