import type { Named } from "../../api/views";

interface OperandsProps {
  sources: Named[];
  results: Named[];
  inspected?: Named;
  onInspect(operand: Named): void;
}

export function Operands({ sources, results, inspected, onInspect }: OperandsProps) {
  const rows = (operands: Named[], role: "in" | "out") =>
    operands.map((operand, index) => (
      <tr key={role + index} data-role={role}>
        <th scope="row">{role}</th>
        <td>
          <button
            type="button"
            title="Show its bits"
            aria-pressed={operand === inspected}
            onClick={() => onInspect(operand)}
          >
            {operand.name || "constant"}
          </button>
        </td>
        <td class="operand-hex">{operand.hex}</td>
        <td class="operand-text" title={operand.type}>
          {operand.text}
        </td>
      </tr>
    ));
  return sources.length + results.length === 0 ? null : (
    <table class="operands" aria-label="Operands">
      <tbody>
        {rows(sources, "in")}
        {rows(results, "out")}
      </tbody>
    </table>
  );
}
