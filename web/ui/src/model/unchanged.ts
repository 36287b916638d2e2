type Container = Record<string, unknown>;

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

/** `Object.keys` would make a string of each of an array's thousands of indices. */
function keysOf(container: Container): (string | number)[] {
  return Array.isArray(container) ? [...container.keys()] : Object.keys(container);
}

/**
 * Gives `next`, with each part that equals its counterpart in `previous` replaced by that one, so that a component can
 * tell by identity that it has nothing to draw. Both are parsed JSON, and `next` is changed.
 */
export function keepUnchanged<Value>(previous: unknown, next: Value): Value {
  if (
    previous === next ||
    !isContainer(previous) ||
    !isContainer(next) ||
    Array.isArray(previous) !== Array.isArray(next)
  ) {
    return next;
  }
  const [parts, keys] = [next as Container, keysOf(next)];
  let same = keys.length === keysOf(previous).length;
  for (const key of keys) {
    parts[key] = keepUnchanged(previous[key], parts[key]);
    same &&= parts[key] === previous[key];
  }
  return same ? (previous as Value) : next;
}
