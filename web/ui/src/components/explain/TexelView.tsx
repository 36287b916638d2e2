import { useState } from "preact/hooks";
import type { MachineState } from "../../api/debug";
import type { Texel } from "../../api/views";
import { describeTexel, spanOf, surfaceSheet } from "../../model/memory";
import { isSurfaceStore, laneOf } from "../../model/step";
import { describeLanes } from "../../model/warp";
import { useStore } from "../context";
import { landedIndex, TexelGrid } from "../memory/TexelGrid";

const OUTCOMES: Texel["outcome"][] = ["inside", "clamped", "zeroed", "trapped", "misaligned"];

export function TexelView({ state, texels }: { state: MachineState; texels: Texel[] }) {
  const { debug } = useStore();
  const [moved, move] = useState<{ of: Texel; index: number }>();
  const texel = texels.find(({ lane }) => lane === laneOf(state)) ?? texels[0];
  const region = state.regions.find(({ surface, address }) => surface && address === texel?.address);
  if (!texel || !region?.surface) {
    return null;
  }
  const { depth, geometry } = region.surface;
  const sheet = surfaceSheet(region, region.type, texel.landed[2]);
  const tally = OUTCOMES.flatMap((outcome) => {
    const lanes = texels.reduce((mask, one) => (one.outcome === outcome ? mask | (1 << one.lane) : mask), 0);
    return lanes === 0 ? [] : `${describeLanes(lanes)} ${outcome}`;
  });
  return (
    <section class="picture" aria-label="Surface">
      <p>{describeTexel(region, texel, isSurfaceStore(state))}</p>
      {depth > 1 && (
        <p class="muted">
          {region.name} at {geometry === "3d" ? "z" : "layer"} = {texel.landed[2]}
        </p>
      )}
      <TexelGrid
        label={`Texels of ${region.name}`}
        sheet={sheet}
        texel={texel}
        accesses={state.explanation?.accesses ?? []}
        cursor={moved?.of === texel ? moved.index : landedIndex(texel, sheet)}
        onMove={(index) => move({ of: texel, index })}
        onActivate={(index) => debug.findWriter({ span: spanOf(sheet, index) })}
      />
      {texels.length > 1 && <p class="muted">In the warp: {tally.join("; ")}.</p>}
    </section>
  );
}
