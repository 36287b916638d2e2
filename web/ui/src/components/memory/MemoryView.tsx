import { useLayoutEffect, useState } from "preact/hooks";
import type { MachineState } from "../../api/debug";
import type { Region } from "../../api/views";
import { overlaps, regionName } from "../../model/memory";
import { movedType, touchedSpan } from "../../model/step";
import { plural } from "../../model/text";
import { useStore } from "../context";
import { Picker } from "../controls/Picker";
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
      const isThere = overlaps(span, { ...span, address: touched.address + offset, size: 1 });
      update(touched, {
        offset: isThere ? offset : Math.max(span.address - touched.address, 0),
        moved: movedType(state),
      });
    }
  }, [state, follows]);

  const options = regions.map((option) => ({
    value: keyOf(option),
    label: `${regionName(option)} · ${option.surface ? "surface" : option.space} · ${plural(option.size, "byte")}`,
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
