// The shortest formula for a lop3 table. A formula's table is its value on the three masks below.

const INPUTS = { a: 0xf0, b: 0xcc, c: 0xaa };
const ALL = 0xff;
const OPERATORS = {
  "&": (x: number, y: number) => x & y,
  "|": (x: number, y: number) => x | y,
  "^": (x: number, y: number) => x ^ y,
};

interface Formula {
  text: string;
  cost: number;
  /** The outermost binary operator. */
  operator?: string;
}

let shortest: Map<number, Formula> | undefined;

/** In C's notation. */
export function formulaOf(table: number): string {
  shortest ??= searchFormulas();
  return shortest.get(table)?.text ?? "";
}

function searchFormulas(): Map<number, Formula> {
  const best = new Map<number, Formula>([[0, { text: "0", cost: 0 }]]);
  let fresh = new Set<number>();
  function offer(table: number, cost: number, spell: () => string, operator?: string) {
    if (cost < (best.get(table)?.cost ?? Number.POSITIVE_INFINITY)) {
      best.set(table, { text: spell(), cost, operator });
      fresh.add(table);
    }
  }
  const operand = ({ text, operator }: Formula, outer?: string) =>
    operator && operator !== outer ? `(${text})` : text;

  offer(ALL, 0, () => "~0");
  for (const [name, table] of Object.entries(INPUTS)) {
    offer(table, 0, () => name);
  }
  const operators = Object.entries(OPERATORS);
  while (fresh.size > 0) {
    const known = [...best];
    const changed = known.filter(([table]) => fresh.has(table));
    fresh = new Set();
    for (const [x, left] of changed) {
      offer(x ^ ALL, left.cost + 1, () => `~${operand(left)}`);
      for (const [y, right] of known) {
        for (const [sign, apply] of operators) {
          // An exclusive or is a little harder to read than the other two.
          const cost = left.cost + right.cost + (sign === "^" ? 3 : 2);
          offer(apply(x, y), cost, () => `${operand(left, sign)} ${sign} ${operand(right, sign)}`, sign);
        }
      }
    }
  }
  return best;
}
