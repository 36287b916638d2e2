interface Lattice {
  count: number;
  columns: number;
  /** The rows that Page Up and Page Down move by. */
  page?: number;
}

/** Where a key moves a cursor among cells in rows. It takes the event if the key is one that moves. */
export function movedByKey(event: KeyboardEvent, index: number, { count, columns, page = 4 }: Lattice) {
  const row = Math.floor(index / columns);
  const rowsBelow = Math.floor((count - 1 - index) / columns);
  const targets: Record<string, number> = {
    ArrowLeft: Math.max(index - 1, 0),
    ArrowRight: Math.min(index + 1, count - 1),
    ArrowUp: index - Math.min(row, 1) * columns,
    ArrowDown: index + Math.min(rowsBelow, 1) * columns,
    PageUp: index - Math.min(row, page) * columns,
    PageDown: index + Math.min(rowsBelow, page) * columns,
    Home: 0,
    End: count - 1,
  };
  const target = event.altKey || event.metaKey ? undefined : targets[event.key];
  if (target !== undefined) {
    event.preventDefault();
  }
  return target;
}
