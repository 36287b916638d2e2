import type { Named } from "../../api/views";

interface OperandsProps {
  /** Names the sources a, b and c, as an instruction's summary does. */
  lettered: boolean;
  sources: Named[];
  results: Named[];
  inspected?: Named;
  onInspect(operand: Named): void;
}

export function Operands({ lettered, sources, results, inspected, onInspect }: OperandsProps) {
  const rows = (operands: Named[], role: "in" | "out") =>
    operands.map((operand, index) => (
      <tr key={role + index} data-role={role}>
        <th scope="row">{(lettered && role === "in" && "abc"[index]) || role}</th>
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
  const longestName = Math.max(...[...sources, ...results].map(({ name }) => (name || "constant").length));
  return sources.length + results.length === 0 ? null : (
    <table class="operands" style={{ "--name-length": longestName }} aria-label="Operands">
      <tbody>
        {rows(sources, "in")}
        {rows(results, "out")}
      </tbody>
    </table>
  );
}
