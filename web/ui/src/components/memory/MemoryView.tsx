export function MemoryView() {
  return <p class="hint">This function uses no memory.</p>;
}
