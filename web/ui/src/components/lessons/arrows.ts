const DIRECTIONS: Record<string, { forward: boolean; vertical: boolean }> = {
  ArrowRight: { forward: true, vertical: false },
  ArrowLeft: { forward: false, vertical: false },
  ArrowDown: { forward: true, vertical: true },
  ArrowUp: { forward: false, vertical: true },
};

/** The card that an arrow key leads to in a wrapping grid. Up from the top row leads to `above`. */
export function cardToward(key: string, from: HTMLElement, cards: HTMLElement[], above: HTMLElement) {
  const direction = DIRECTIONS[key];
  const at = cards.indexOf(from);
  if (!direction || at < 0) {
    return undefined;
  }
  const onward = direction.forward ? cards.slice(at + 1) : cards.slice(0, at).reverse();
  if (!direction.vertical) {
    return onward[0];
  }
  const rowTop = onward.find((card) => card.offsetTop !== from.offsetTop)?.offsetTop;
  const distance = (card: HTMLElement) => Math.abs(card.offsetLeft - from.offsetLeft);
  const [nearest] = onward.filter((card) => card.offsetTop === rowTop).sort((a, b) => distance(a) - distance(b));
  return nearest ?? (direction.forward ? undefined : above);
}
