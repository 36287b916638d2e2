import { useState } from "preact/hooks";
import type { BitField } from "../../model/anatomy";
import { nameBits, range } from "../../model/ranges";
import { movedByKey } from "./keys";

interface BitFieldsProps {
  fields: BitField[];
  bits: bigint;
  onChange?(bits: bigint): void;
}

const BYTE = 8;

/** The bits of one element, highest first. Editable bits are one tab stop, and the arrows move among them. */
export function BitFields({ fields, bits, onChange }: BitFieldsProps) {
  const top = fields[0]?.high ?? 0;
  const [lastFocused, setFocused] = useState(top);
  const focused = Math.min(lastFocused, top);

  function move(event: KeyboardEvent, toolbar: HTMLElement) {
    const place = movedByKey(event, top - focused, { count: top + 1, columns: BYTE });
    if (place !== undefined) {
      toolbar.querySelectorAll("button")[place]?.focus();
    }
  }

  function digit(bit: number, { role }: BitField) {
    const mask = 1n << BigInt(bit);
    const set = (bits & mask) !== 0n;
    const common = { class: "bit", "data-set": set, title: `bit ${bit}`, children: set ? "1" : "0" };
    return onChange ? (
      <button
        key={bit}
        {...common}
        type="button"
        aria-label={`bit ${bit}${role === "integer" ? "" : `, ${role}`}: ${common.children}`}
        tabIndex={bit === focused ? 0 : -1}
        onFocus={() => setFocused(bit)}
        onClick={() => onChange(bits ^ mask)}
      />
    ) : (
      <span key={bit} {...common} />
    );
  }

  const content = fields.flatMap(inBytes).map((field) => (
    <div key={field.low} class="bit-field" data-role={field.role}>
      <div class="bit-digits">
        {range(field.high - field.low + 1).map((offset) => digit(field.high - offset, field))}
      </div>
      <div class="bit-label">{labelOf(field)}</div>
    </div>
  ));
  return onChange ? (
    <div class="bit-fields" role="toolbar" aria-label="Bits" onKeyDown={(event) => move(event, event.currentTarget)}>
      {content}
    </div>
  ) : (
    <div class="bit-fields">{content}</div>
  );
}

function inBytes(field: BitField): BitField[] {
  if (field.role !== "integer") {
    return [field];
  }
  const highs = range(Math.ceil((field.high + 1) / BYTE)).map((index) => field.high - index * BYTE);
  return highs.map((high) => ({ ...field, high, low: Math.max(high - BYTE + 1, 0) }));
}

function labelOf({ role, high, low, meaning }: BitField) {
  if (role === "integer") {
    return nameBits(high, low);
  }
  return (
    <>
      {role} <code>{meaning}</code>
    </>
  );
}
