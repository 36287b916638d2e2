import type { FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";

/**
 * Draws a component again only when a prop, or a signal that it reads, changes. Its props may not be optional.
 * The one in preact/compat would bring React's event names with it.
 */
export function memo<Props extends object>(Drawn: FunctionComponent<Props>): FunctionComponent<Props> {
  // Preact skips an element that is the one it drew last.
  return (props) => useMemo(() => <Drawn {...props} />, Object.values(props));
}
