import { formatBits } from "../../model/formats";

interface BitInspectorProps {
  type: string;
  hex: string;
  /** Makes the bits editable. */
  onChange?(hex: string): void;
}

export function BitInspector({ type, hex }: BitInspectorProps) {
  return (
    <p class="bit-inspector">
      {formatBits("binary", hex)} = {formatBits(type, hex)}
    </p>
  );
}
