import type { Argument, Surface } from "../api/types";
import { bitsOf } from "./numbers";
import type { Parsed } from "./parsed";
import { plural } from "./text";

/** A surface's shape as the form holds it. `size` is text, which may not be valid yet. */
export interface SurfaceShape {
  geometry: string;
  size: string;
  channels: number;
}

type Axis = "width" | "height" | "depth";

/** The axes that each geometry has. Depth counts the layers of an array. */
const AXES: Record<string, Axis[]> = {
  "1d": ["width"],
  "2d": ["width", "height"],
  "3d": ["width", "height", "depth"],
  a1d: ["width", "depth"],
  a2d: ["width", "height", "depth"],
};

export const GEOMETRIES = Object.keys(AXES);
export const DEFAULT_SHAPE: SurfaceShape = { geometry: "2d", size: "4 × 3", channels: 1 };

export function axisNames(geometry: string): string {
  const layered = geometry.startsWith("a");
  return (AXES[geometry] ?? []).map((axis) => (axis === "depth" && layered ? "layers" : axis)).join(" × ");
}

export function shapeOf(surface: Surface): SurfaceShape {
  const size = (AXES[surface.geometry] ?? []).map((axis) => surface[axis] ?? 1).join(" × ");
  return { geometry: surface.geometry, size, channels: surface.channels ?? 1 };
}

function sizesOf({ size }: SurfaceShape): number[] {
  return size
    .trim()
    .split(/\s*[x×,*]\s*|\s+/i)
    .map((text) => (/^\d{1,9}$/.test(text) ? Number(text) : 0));
}

/** The surface of a shape, with 1 for each size that is not valid. */
export function nearestSurface(shape: SurfaceShape): Surface {
  const sizes = sizesOf(shape);
  const axes = (AXES[shape.geometry] ?? []).map((axis, index) => [axis, sizes[index] || 1]);
  const channels = shape.channels > 1 && { channels: shape.channels };
  return { geometry: shape.geometry, width: 1, ...Object.fromEntries(axes), ...channels };
}

/** How many values a shape holds, if it is valid. */
export function valueCount(shape: SurfaceShape): number | undefined {
  const sizes = sizesOf(shape);
  const valid = sizes.length === AXES[shape.geometry]?.length && !sizes.includes(0);
  return valid ? sizes.reduce((product, size) => product * size, shape.channels) : undefined;
}

/** Turns a buffer, or no contents at all, into a surface. */
export function parseSurface(shape: SurfaceShape, { type, buffer }: Argument): Parsed<Argument> {
  const count = valueCount(shape);
  if (count === undefined) {
    return { error: `Write the size as ${axisNames(shape.geometry)}, in texels.` };
  }
  const given = buffer?.base64 ? (atob(buffer.base64).length * 8) / bitsOf(type) : (buffer?.values?.length ?? count);
  if (given !== count) {
    return { error: `This surface holds ${plural(count, "value")}, and the contents are ${given}.` };
  }
  return { value: { type, surface: { ...nearestSurface(shape), ...buffer } } };
}
