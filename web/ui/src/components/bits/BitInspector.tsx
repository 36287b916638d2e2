import { Fragment } from "preact";
import { anatomyOf, edgeValues } from "../../model/anatomy";
import { ones } from "../../model/floats";
import { elementsOf, type Layout, layoutOfValue, toHex, widthOf, widthOfHex } from "../../model/layouts";
import { nameBits } from "../../model/ranges";
import { BitFields } from "./BitFields";

interface BitInspectorProps {
  /** A PTX type. One that is narrower than `hex` reads the low bits. */
  type: string;
  hex: string;
  /** Makes the bits editable. */
  onChange?(hex: string): void;
}

export function BitInspector({ type, hex, onChange }: BitInspectorProps) {
  if (hex === "") {
    return null;
  }
  const layout = layoutOfValue(type, hex);
  const value = BigInt(hex);

  function replace(low: number, bits: bigint) {
    const others = value & ~(ones(layout.bits) << BigInt(low));
    onChange?.(toHex(others | (bits << BigInt(low)), Math.max(widthOf(layout), widthOfHex(hex))));
  }

  return (
    <div class="bit-inspector">
      {elementsOf(layout, value).map((bits, index) => {
        const low = index * layout.bits;
        return (
          <div key={low} class="bit-element">
            {layout.count > 1 && (
              <p class="muted">
                Element {index}, {nameBits(low + layout.bits - 1, low)}
              </p>
            )}
            <Element layout={layout} bits={bits} onChange={onChange && ((changed) => replace(low, changed))} />
          </div>
        );
      })}
    </div>
  );
}

function Element({ layout, bits, onChange }: { layout: Layout; bits: bigint; onChange?(bits: bigint): void }) {
  const { fields, facts } = anatomyOf(layout, bits);
  return (
    <>
      <BitFields fields={fields} bits={bits} onChange={onChange} />
      <dl class="facts">
        {[["hex", toHex(bits, layout.bits)], ...facts].map(([term, text]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd data-fact={term}>{text}</dd>
          </Fragment>
        ))}
      </dl>
      {onChange && (
        <fieldset class="chips" aria-label="Edge values">
          {edgeValues(layout).map((edge) => (
            <button
              key={edge.label}
              type="button"
              aria-pressed={edge.bits === bits}
              onClick={() => onChange(edge.bits)}
            >
              {edge.label}
            </button>
          ))}
        </fieldset>
      )}
    </>
  );
}
