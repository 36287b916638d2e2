package check

import (
	"fmt"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

// A barrier does not wait for threads that have exited, so one that some threads skip does not hang. What tells that from
// an early return is that those threads went on to touch memory in the code that follows the barrier.

// warpState is what the checker keeps for a warp.
type warpState struct {
	stacks [lanes.Count]memory
	// touched is each lane's last access to shared or global memory since it came to a barrier.
	touched [lanes.Count]*machine.Op
}

func warpStateOf(w *machine.Warp) *warpState {
	state, ok := w.Shadow.(*warpState)
	if !ok {
		state = &warpState{}
		w.Shadow = state
	}
	return state
}

// checkSkippers runs as a barrier lets some warps go.
func (k *Checker) checkSkippers(c *machine.Context, waiting lanes.Mask) {
	if waiting == 0 {
		return
	}
	waiter := c.Block.Warps[waiting.First()]
	at := waiter.GroupOf(waiter.Live.First())
	if barrier := at.Op().Collective; barrier == nil || barrier.Barrier == nil || !barrier.Aligned || barrier.Barrier.Threads != machine.NoSlot {
		return
	}
	for _, w := range c.Block.Warps {
		for lane := range (w.Present &^ w.Live).Each() {
			touched := &warpStateOf(w).touched[lane]
			if *touched != nil && k.liesBeyond(at.Frame.Function, at.Op(), *touched) {
				k.reportSkipper(c, at.Op(), *touched, machine.Thread{Block: c.Block.Index, Index: w.Index*lanes.Count + lane})
			}
			*touched = nil
		}
	}
}

// liesBeyond reports whether an operation can follow a barrier, and cannot lead back to it.
func (k *Checker) liesBeyond(function *machine.Function, barrier, op *machine.Op) bool {
	pair := [2]*machine.Op{barrier, op}
	beyond, known := k.beyond[pair]
	if !known {
		beyond = function.Leads(barrier, op) && !function.Leads(op, barrier)
		k.beyond[pair] = beyond
	}
	return beyond
}

func (k *Checker) reportSkipper(c *machine.Context, barrier, touched *machine.Op, thread machine.Thread) {
	k.report(place{kind: machine.Sync, line: barrier.Line, format: "skipped"}, func() machine.Finding {
		return machine.Finding{
			Kind: machine.Sync, Line: barrier.Line, OtherLine: touched.Line, Thread: thread, Step: c.Step, Count: 1,
			Message: fmt.Sprintf("%s goes on to PTX line %d without passing this %s, which every thread of the block must reach or none",
				c.ThreadName(thread), touched.Line, barrier.Name),
		}
	})
}
