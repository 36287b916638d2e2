import type { Texel } from "../../api/views";
import type { Sheet } from "../../model/memory";
import { clamp } from "../../model/ranges";
import { cellWidthOf, type SheetProps, SheetTable, type Stray } from "./SheetTable";
import { useSize } from "./useSize";

const NARROWEST_TEXEL = 64;
const LABEL_ROOM = 60;
/** By the way down, then the way across. */
const ARROWS = ["↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"];

/** One slice of a surface. `texel` is an access to it, which is drawn where it was aimed. */
export function TexelGrid({ texel, ...table }: SheetProps & { texel?: Texel }) {
  const { ref, width } = useSize();
  const { type, channels, columns } = table.sheet;
  const stray = texel && strayOf(texel, table.sheet);
  // The shape of a surface matters more than its last digits.
  const share = Math.floor((width - LABEL_ROOM) / (columns + (stray ? 1 : 0)));
  const widest = Math.max(cellWidthOf(type, channels), NARROWEST_TEXEL);
  const cellWidth = clamp(share, Math.min(NARROWEST_TEXEL + (channels - 1) * 24, widest), widest);
  return (
    <div ref={ref} class="texel-grid">
      <SheetTable {...table} isSurface stray={stray} cellWidth={cellWidth} />
    </div>
  );
}

export function landedIndex({ landed: [x, y] }: Texel, { columns, cellSize }: Sheet): number {
  return y * columns + Math.floor(x / cellSize);
}

function strayOf({ asked, landed, outcome }: Texel, { cellSize }: Sheet): Stray | undefined {
  if (outcome === "inside") {
    return undefined;
  }
  const arrow = ARROWS[4 + 3 * Math.sign(landed[1] - asked[1]) + Math.sign(landed[0] - asked[0])];
  const content = { clamped: `${arrow} clamp`, zeroed: "zero", trapped: "✕ trap", misaligned: "✕ fault" }[outcome];
  return { row: asked[1], column: Math.floor(asked[0] / cellSize), look: { content, class: "asked" } };
}
