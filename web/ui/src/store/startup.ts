import { batch } from "@preact/signals";
import type { Draft, Snapshot } from "./draft";
import type { Store } from "./index";

const STARTER_PTX = `.version 8.0
.target sm_90
.address_size 64

.visible .func (.param .u32 result) twice(.param .u32 a)
{
	.reg .u32 %r<3>;
	ld.param.u32 %r1, [a];
	add.u32 %r2, %r1, %r1;
	st.param.u32 [result], %r2;
	ret;
}
`;

/** Opens the link if there is one, with the draft one Undo away; else the draft; else the first example that can run. */
export function openFirstDocument(store: Store, draft: Draft | undefined, link: Snapshot | undefined): void {
  batch(() => {
    store.history.earlier.value = draft?.earlier ?? [];
    store.history.later.value = draft?.later ?? [];
    // A draft of the link itself differs from it in nothing but the step.
    if (draft && link && draft.current.linkId !== link.linkId) {
      store.restore(draft.current);
      store.history.open(link);
    } else {
      store.restore(link ?? draft?.current ?? welcome(store));
    }
  });
}

function welcome(store: Store): Snapshot {
  const example = store.examples.find(({ document }) => store.isAvailable(document.language));
  return { document: example?.document ?? { language: "ptx", source: STARTER_PTX }, exampleId: example?.id };
}
