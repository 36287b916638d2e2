import { decode, toNumber } from "./floats";
import type { Layout } from "./layouts";
import { range } from "./ranges";

type Colour = [red: number, green: number, blue: number];

/** Lightness rises all the way, so that the order shows without colour. */
const RAMP: Colour[] = [
  [24, 20, 72],
  [44, 88, 150],
  [30, 150, 140],
  [130, 205, 90],
  [252, 240, 150],
];
export const NOT_FINITE: Colour = [255, 0, 140];

export const RAMP_CSS = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour})`)})`;

/** Little-endian elements as doubles, which is near enough to choose a colour. */
export function numbersOf({ element, bits, signed, float }: Layout, bytes: Uint8Array): number[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const narrow = new Map<number, number>();
  function read(at: number): number {
    if (element === "f64" || element === "f32") {
      return bits === 64 ? view.getFloat64(at, true) : view.getFloat32(at, true);
    }
    if (bits === 64) {
      return Number(signed ? view.getBigInt64(at, true) : view.getBigUint64(at, true));
    }
    const pattern = bits === 32 ? view.getUint32(at, true) : bits === 16 ? view.getUint16(at, true) : view.getUint8(at);
    if (!float) {
      return signed ? (pattern << (32 - bits)) >> (32 - bits) : pattern;
    }
    const value = narrow.get(pattern) ?? toNumber(decode(float, BigInt(pattern)));
    narrow.set(pattern, value);
    return value;
  }
  return range(Math.floor((bytes.length * 8) / bits)).map((index) => read((index * bits) / 8));
}

/** The indices of the least and the greatest finite value, if there is any. */
export function extremesOf(values: number[]): [least: number, greatest: number] | undefined {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) {
    return undefined;
  }
  const [least, greatest] = [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
  return [values.indexOf(least), values.indexOf(greatest)];
}

/** RGBA pixels, with those past the last value left clear. */
export function paint(values: number[], pixelCount: number): Uint8ClampedArray<ArrayBuffer> {
  // Halves, because the distance between two doubles can overflow.
  const [low = 0, high = 0] = extremesOf(values)?.map((index) => (values[index] ?? 0) / 2) ?? [];
  const pixels = new Uint8ClampedArray(pixelCount * 4);
  for (const [index, value] of values.entries()) {
    pixels.set(
      Number.isFinite(value) ? colourAt(high > low ? (value / 2 - low) / (high - low) : 0) : NOT_FINITE,
      index * 4,
    );
    pixels[index * 4 + 3] = 255;
  }
  return pixels;
}

function colourAt(share: number): number[] {
  const place = share * (RAMP.length - 1);
  const from = RAMP[Math.floor(place)] ?? NOT_FINITE;
  const to = RAMP[Math.ceil(place)] ?? from;
  return from.map((channel, index) => channel + ((to[index] ?? 0) - channel) * (place % 1));
}
