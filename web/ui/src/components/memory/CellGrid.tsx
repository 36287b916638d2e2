// biome-ignore-all lint/a11y/useSemanticElements: a table cannot stand still inside its own scroller
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, as its cells come and go
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid takes the keys for its cells

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { movedByKey } from "../bits/keys";
import type { Position, Viewport } from "./useViewport";

export interface CellLook {
  content: ComponentChildren;
  class?: string;
  title?: string;
}

interface CellGridProps {
  label: string;
  viewport: Viewport;
  busy?: boolean;
  rowLabel(row: number): string;
  columnLabel(column: number): string;
  cell(position: Position): CellLook | undefined;
  onMove(position: Position): void;
  onHover?(position: Position | undefined): void;
  onActivate?(position: Position): void;
}

/** A grid of any size that is one tab stop. The arrows move its cursor, and Enter or a click activates a cell. */
export function CellGrid({
  label,
  viewport,
  busy,
  rowLabel,
  columnLabel,
  cell,
  onMove,
  onHover,
  onActivate,
}: CellGridProps) {
  const { shape, cursor, rows, columns } = viewport;
  const cursorId = useId();

  function onKeyDown(event: KeyboardEvent) {
    const lattice = { count: shape.rows * shape.columns, columns: shape.columns, page: Math.max(rows.length - 2, 1) };
    const index = movedByKey(event, cursor.row * shape.columns + cursor.column, lattice);
    if (index !== undefined) {
      onHover?.(undefined);
      onMove({ row: Math.floor(index / shape.columns), column: index % shape.columns });
    } else if (event.key === "Enter") {
      onActivate?.(cursor);
    }
  }

  function drawCell(position: Position) {
    const look = cell(position);
    const isCursor = position.row === cursor.row && position.column === cursor.column;
    return (
      look && (
        <div
          key={position.column}
          id={isCursor ? cursorId : undefined}
          class={`cell ${look.class ?? ""}`}
          role="gridcell"
          title={look.title}
          aria-colindex={position.column + 2}
          aria-selected={isCursor}
          onPointerMove={() => onHover?.(position)}
          onClick={() => {
            onMove(position);
            onActivate?.(position);
          }}
        >
          {look.content}
        </div>
      )
    );
  }

  const sizes = {
    "--row-height": `${shape.rowHeight}px`,
    "--column-width": `${shape.cellWidth}px`,
    "--label-width": `${shape.labelWidth}px`,
  };
  return (
    <div
      ref={viewport.ref}
      class={busy ? "cell-grid stale" : "cell-grid"}
      style={sizes}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-busy={busy}
      aria-rowcount={shape.rows + 1}
      aria-colcount={shape.columns + 1}
      aria-activedescendant={rows.includes(cursor.row) && columns.includes(cursor.column) ? cursorId : undefined}
      onScroll={viewport.onScroll}
      onKeyDown={onKeyDown}
      onPointerLeave={() => onHover?.(undefined)}
    >
      <div style={inPixels(viewport.extent, "width", "height")}>
        <div class="cell-window" style={inPixels(viewport.window, "maxWidth", "maxHeight")}>
          <div role="row" aria-rowindex={1}>
            <div class="cell-corner" />
            {columns.map((column) => (
              <div key={column} role="columnheader" aria-colindex={column + 2}>
                {columnLabel(column)}
              </div>
            ))}
          </div>
          {rows.map((row) => (
            <div key={row} role="row" aria-rowindex={row + 2}>
              <div role="rowheader">{rowLabel(row)}</div>
              {columns.map((column) => drawCell({ row, column }))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function inPixels(size: { width: number; height: number }, width: string, height: string) {
  return { [width]: `${size.width}px`, [height]: `${size.height}px` };
}
