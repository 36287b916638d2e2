import { useId } from "preact/hooks";
import { axisNames, GEOMETRIES, nearestSurface, type SurfaceShape, shapeOf } from "../../model/surface";
import { plural } from "../../model/text";
import { Picker } from "../controls/Picker";
import { TextInput } from "./TextInput";

const CHANNELS = [1, 2, 4].map((count) => ({ value: String(count), label: plural(count, "channel") }));

interface SurfaceFieldsProps {
  name: string;
  shape: SurfaceShape;
  onChange(shape: SurfaceShape): void;
}

export function SurfaceFields({ name, shape, onChange }: SurfaceFieldsProps) {
  return (
    <div class="surface-fields" title={`Geometry, ${axisNames(shape.geometry)}, and channels`}>
      <Picker
        label={`Geometry of ${name}`}
        value={shape.geometry}
        options={GEOMETRIES.map((value) => ({ value }))}
        onChange={(geometry) => onChange(shapeOf({ ...nearestSurface(shape), geometry }))}
      />
      <TextInput
        id={useId()}
        label={`Size of ${name}`}
        value={shape.size}
        onInput={(size) => onChange({ ...shape, size })}
      />
      <Picker
        label={`Channels of ${name}`}
        value={String(shape.channels)}
        options={CHANNELS}
        onChange={(channels) => onChange({ ...shape, channels: Number(channels) })}
      />
    </div>
  );
}
