import { useStore } from "../context";
import { Button } from "../controls/Button";

export function CompareButton() {
  const { compare } = useStore();
  return (
    <Button
      label="Compare"
      icon="compare"
      look={compare.variant.value ? "plain" : "quiet"}
      title="Compare with another target, optimisation level, compiler or function"
      onClick={compare.show}
    />
  );
}
