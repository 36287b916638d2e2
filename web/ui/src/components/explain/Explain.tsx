export function Explain() {
  return <p class="hint">Step to see an instruction worked through.</p>;
}
