import type { Rounding, Value } from "../../api/views";
import { exactDecimal } from "../../model/decimals";
import { decode } from "../../model/floats";
import { layoutOf } from "../../model/layouts";
import { clamp } from "../../model/ranges";

const MODE_NAMES: Record<string, string> = {
  rn: "nearest, ties to even",
  rna: "nearest, ties away",
  rz: "toward zero",
  rm: "toward −∞",
  rp: "toward +∞",
  rs: "stochastic",
};

/** Enough to tell two neighbouring doubles from what lies between them. */
const DIGITS = 24;
/** Percentages of the line's width. A result that is not on a tick is kept a visible way off it. */
const [START, END, GAP] = [8, 92, 2];

export function RoundingView({ rounding, title }: { rounding: Rounding; title?: string }) {
  const { formula, exact, below, above, mode, result, modes, ulps, notes } = rounding;
  return (
    <section class="picture rounding" aria-label={title ? `Rounding of ${title.toLowerCase()}` : "Rounding"}>
      <div class="rounding-line">
        <p>
          {title && <strong>{title}: </strong>}
          Before rounding, {formula === exact ? "the value" : <code>{formula}</code>} is{" "}
          <code class="rounding-exact">{exact}</code>
        </p>
        {below && above && <NumberLine rounding={rounding} below={below} above={above} />}
        {rounding.clamp ? <ClampLine rounding={rounding} /> : !below !== !above && <OverflowLine rounding={rounding} />}
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
      <div class="rounding-modes">
        <table aria-label="Each rounding mode">
          <tbody>
            {modes.map((other) => (
              <tr key={other.mode} aria-current={other.mode === mode}>
                <th scope="row">.{other.mode}</th>
                <td>{MODE_NAMES[other.mode.replace(/i$/, "")]}</td>
                <td title={other.hex}>{other.text}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p>
          Result <code class="rounding-result">{result.text}</code>
          {ulps && (
            <>
              , error <code class="rounding-error">{ulps}</code>{" "}
              <abbr title="Units in the last place: 1 ulp is the gap between the two neighbours">ulp</abbr>
            </>
          )}
        </p>
      </div>
    </section>
  );
}

function NumberLine({ rounding, below, above }: { rounding: Rounding; below: Value; above: Value }) {
  const isExact = below.hex === above.hex;
  const x = isExact ? 50 : placeOf(rounding.position);
  const ends = isExact
    ? [{ value: below, x, side: "exact", label: "needs no rounding" }]
    : [
        { value: below, x: START, side: "below", label: "below" },
        { value: above, x: END, side: "above", label: "above" },
      ];
  return <Line rounding={rounding} x={x} ends={ends} middle={isExact ? undefined : "halfway"} />;
}

/** The end of the type's range, the exact result past it, and infinity if a mode gives that. It is not to scale. */
function OverflowLine({ rounding }: { rounding: Rounding }) {
  const { below, above, modes } = rounding;
  const infinity = modes.find(({ text }) => text.endsWith("inf"));
  const [lower, upper] = below ? [below, infinity] : [infinity, above];
  const label = (value: Value) => (value === infinity ? "overflow" : `where the range of ${value.type} ends`);
  const ends = [
    ...(lower ? [{ value: lower, x: START, side: "below", label: label(lower) }] : []),
    ...(upper ? [{ value: upper, x: END, side: "above", label: label(upper) }] : []),
  ];
  return <Line rounding={rounding} x={below ? 75 : 25} ends={ends} middle="not to scale" />;
}

/** The exact result, and where a modifier took it. It is not to scale. */
function ClampLine({ rounding }: { rounding: Rounding }) {
  const { below, result, clamp: modifier } = rounding;
  const label = modifier === "ftz" ? ".ftz gave this instead" : `.${modifier} clamped it to this`;
  const end = { value: result, x: below ? START : END, side: below ? "below" : "above", label };
  return <Line rounding={rounding} x={below ? 75 : 25} ends={[end]} middle="not to scale" />;
}

interface LineProps {
  rounding: Rounding;
  /** Where the exact result is. */
  x: number;
  ends: { value: Value; x: number; side: string; label: string }[];
  middle: string | undefined;
}

function Line({ rounding: { mode, result, below, above }, x, ends, middle }: LineProps) {
  const chosen = ends.find(({ value }) => value.hex === result.hex);
  const way = Math.sign((chosen?.x ?? x) - x);
  return (
    <div class="number-line">
      <svg height="44" aria-hidden="true">
        <line class="axis" x1="0" x2="100%" y1="26" y2="26" />
        {middle && (
          <>
            <line class="axis dashed" x1="50%" x2="50%" y1="18" y2="33" />
            <text x="50%" y="43">
              {middle}
            </text>
          </>
        )}
        {chosen && way !== 0 && (
          <>
            <line class="chosen" x1={`${x}%`} x2={`${chosen.x}%`} y1="26" y2="26" />
            <svg x={`${chosen.x}%`} y="26" aria-hidden="true">
              <path class="chosen" d={`M${-10 * way} -5L${-2 * way} 0L${-10 * way} 5`} />
            </svg>
          </>
        )}
        {ends.map((end) => (
          <line
            key={end.side}
            class={end === chosen ? "chosen" : "axis"}
            x1={`${end.x}%`}
            x2={`${end.x}%`}
            y1="16"
            y2="44"
          />
        ))}
        <svg x={`${x}%`} y="26" aria-hidden="true">
          <path class="exact" d="M0 -2L-5 -12H5z" />
          <text class="strong" y="-16">
            exact
          </text>
        </svg>
      </svg>
      <div class="neighbours">
        {ends.map((end) => (
          <p key={end.side} data-side={end.side} data-chosen={end === chosen}>
            <code class="neighbour-value">{inFull(end.value)}</code>
            <span>
              <code>{end.value.hex}</code>{" "}
              {end !== chosen || way === 0 ? end.label : below && above ? `✓ .${mode} chose this` : `✓ ${end.label}`}
            </span>
          </p>
        ))}
      </div>
    </div>
  );
}

function placeOf(position: number): number {
  const x = START + position * (END - START);
  if ([0, 0.5, 1].includes(position)) {
    return x;
  }
  return position < 0.5 ? clamp(x, START + GAP, 50 - GAP) : clamp(x, 50 + GAP, END - GAP);
}

/** The shortest digits of a neighbour can lie on the wrong side of the exact result, so it is given in full. */
function inFull({ type, hex, text }: Value): string {
  const float = layoutOf(type)?.float;
  const value = float && decode(float, BigInt(hex));
  return value && value.class !== "infinity" && value.class !== "nan" ? exactDecimal(value, DIGITS) : text;
}
