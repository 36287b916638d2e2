// A vector parameter travels as bytes, and the form shows it as a list. Bytes are a string with a character for each.

import type { Param } from "../api/types";
import { toHex } from "./layouts";
import { parseList } from "./lists";
import { bitsOf, parseNumber, spellNumber } from "./numbers";
import type { Parsed } from "./parsed";
import { plural } from "./text";

export interface Vector {
  type: string;
  count: number;
}

/** The names that IR, CUDA and HLSL have for each type of element. */
const ELEMENT_NAMES: Record<string, string[]> = {
  f16: ["half", "__half", "float16_t"],
  bf16: ["bfloat", "__nv_bfloat16", "nv_bfloat16"],
  f32: ["float", "float32_t"],
  f64: ["double", "float64_t"],
  b8: ["i8"],
  b16: ["i16"],
  b32: ["i32"],
  b64: ["i64"],
  s8: ["char"],
  s16: ["short", "int16_t"],
  s32: ["int", "int32_t"],
  s64: ["long", "longlong", "int64_t"],
  u8: ["uchar"],
  u16: ["ushort", "uint16_t"],
  u32: ["uint", "uint32_t"],
  u64: ["ulong", "ulonglong", "uint64_t"],
};

const SPELLINGS = [
  /^<\s*(?<count>\d+) x (?<name>\w+)\s*>$/,
  /^(?:const )?(?<name>\w+)(?<count>[1-4])$/,
  /^(?:const )?vector<(?<name>\w+), ?(?<count>[1-4])>$/,
];

export function vectorOf({ kind, sourceType, size }: Param): Vector | undefined {
  const found = SPELLINGS.map((spelling) => spelling.exec(sourceType)?.groups).find(Boolean);
  const type = Object.keys(ELEMENT_NAMES).find((key) => ELEMENT_NAMES[key]?.includes(found?.name ?? ""));
  if (kind !== "bytes" || !type) {
    return undefined;
  }
  // A vector may be padded to a power of two. Any other size means that the name is not what it seems.
  const count = Number(found?.count);
  const room = (size * 8) / bitsOf(type);
  return room === count || room === 2 ** Math.ceil(Math.log2(count)) ? { type, count } : undefined;
}

/** Gives nothing where the padding is not zero, which a list could not keep. */
export function unpackVector({ type, count }: Vector, bytes: string): string[] | undefined {
  const size = bitsOf(type) / 8;
  if ([...bytes.slice(count * size)].some((byte) => byte !== "\0")) {
    return undefined;
  }
  return Array.from({ length: count }, (_, index) => {
    const own = [...bytes.slice(index * size, (index + 1) * size)];
    const bits = own.reduceRight((high, byte) => (high << 8n) | BigInt(byte.charCodeAt(0)), 0n);
    return spellNumber(type, toHex(bits, size * 8), "");
  });
}

export function packVector(param: Param, text: string): Parsed<string> {
  const { type, count } = vectorOf(param) ?? { type: "b8", count: param.size };
  const { value: elements, error } = parseList(type, text);
  if (!elements) {
    return { error };
  }
  if (elements.length !== count) {
    return { error: `The vector has ${plural(count, "element")}, and this is ${elements.length}.` };
  }
  const bytes = elements.flatMap((element) => {
    const bits = parseNumber(type, element) ?? 0n;
    return Array.from({ length: bitsOf(type) / 8 }, (_, index) => Number((bits >> BigInt(8 * index)) & 0xffn));
  });
  return {
    value: bytes
      .map((byte) => String.fromCharCode(byte))
      .join("")
      .padEnd(param.size, "\0"),
  };
}
