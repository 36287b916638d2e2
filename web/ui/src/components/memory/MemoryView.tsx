import { useLayoutEffect, useState } from "preact/hooks";
import type { MachineState } from "../../api/debug";
import type { Region, Span } from "../../api/views";
import { overlaps, sizeOf } from "../../model/memory";
import { plural } from "../../model/text";
import { useStore } from "../context";
import { Picker } from "../controls/Picker";
import { laneOf } from "../explain/lanes";
import { type Reading, RegionView } from "./RegionView";

export function MemoryView() {
  const state = useStore().debug.shownState.value;
  const [first] = state?.regions.filter(({ size }) => size > 0) ?? [];
  if (!state || !first) {
    return <p class="hint">{state ? "This thread can reach no memory." : "Memory shows once the program runs."}</p>;
  }
  return <Regions state={state} fallback={first} />;
}

function keyOf({ space, name, address }: Region): string {
  return `${space} ${name} ${address}`;
}

function Regions({ state, fallback }: { state: MachineState; fallback: Region }) {
  const regions = state.regions.filter(({ size }) => size > 0);
  const [chosen, choose] = useState<string>();
  const [follows, setFollows] = useState(true);
  const [readings, setReadings] = useState<Record<string, Reading>>({});
  const region = regions.find((candidate) => keyOf(candidate) === chosen) ?? fallback;

  // A choice of type or width is not carried over to a region that has been declared anew.
  const readingKey = (of: Region) => `${keyOf(of)} ${of.type}`;
  const update = (of: Region, change: Partial<Reading>) =>
    setReadings((all) => ({ ...all, [readingKey(of)]: { offset: 0, ...all[readingKey(of)], ...change } }));

  useLayoutEffect(() => {
    const span = follows ? touchedSpan(state) : undefined;
    const touched = span && regions.find((candidate) => overlaps(candidate, span));
    if (touched) {
      choose(keyOf(touched));
      const offset = readings[readingKey(touched)]?.offset ?? 0;
      if (!overlaps(span, { ...span, address: touched.address + offset, size: 1 })) {
        update(touched, { offset: Math.max(span.address - touched.address, 0) });
      }
    }
  }, [state, follows]);

  const options = regions.map((option) => ({
    value: keyOf(option),
    label: `${option.name} · ${option.surface ? "surface" : option.space} · ${plural(option.size, "byte")}`,
  }));
  return (
    <div class="memory-view">
      <div class="memory-controls">
        <Picker label="Region" value={keyOf(region)} options={options} onChange={choose} />
        <label class="memory-follow" title="Show whatever each step reads or writes">
          <input type="checkbox" checked={follows} onChange={(event) => setFollows(event.currentTarget.checked)} />
          Follow accesses
        </label>
      </div>
      <RegionView
        key={keyOf(region)}
        state={state}
        region={region}
        reading={readings[readingKey(region)] ?? { offset: 0 }}
        onChange={(change) => update(region, change)}
      />
    </div>
  );
}

/** What the selected lane used in this step, or else what another did. A surface access that missed has its nearest texel. */
function touchedSpan(state: MachineState): Span | undefined {
  const { accesses = [], texels = [] } = state.explanation ?? {};
  const texel = texels.find(({ lane }) => lane === laneOf(state));
  const { surface, type = "" } =
    state.regions.find((region) => region.surface && region.address === texel?.address) ?? {};
  if (texel && surface) {
    const [x, y, z] = texel.landed;
    const rowSize = surface.width * surface.channels * sizeOf(type);
    return { space: "global", address: texel.address + (z * surface.height + y) * rowSize + x, size: texel.size };
  }
  return accesses.find(({ lane }) => lane === laneOf(state)) ?? accesses[0];
}
