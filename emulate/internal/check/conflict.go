package check

import (
	"bytes"
	"math/bits"

	"ptxplay/emulate/internal/machine"
)

// checkCells reports the first race of an access. Writes come first, as they say more.
func (r *races) checkCells(v *visit, p *page, layers uint8, first, end int) {
	contested := false
	for ; layers != 0; layers &^= 1 << (bits.Len8(layers) - 1) {
		layer := p.layers[bits.Len8(layers)-1]
		for cell := first; cell < end; cell++ {
			old := &layer[cell]
			if old.time == 0 || r.mayCoincide(old, &v.record) || r.precedes(old, v) {
				continue
			}
			contested = contested || old.op() == v.op()
			if old.mode()&machine.Writes == 0 || !r.writesTheSame(v, old) {
				r.report(v, old, contested)
				return
			}
		}
	}
}

// mayCoincide reports whether two accesses need no order. Volatile ones do unless one is a flag's, or both raise one: to
// assume that a warp runs in lockstep is a mistake.
func (r *races) mayCoincide(a, b *record) bool {
	either, both := a.mode()|b.mode(), a.mode()&b.mode()
	switch {
	case a.mode()&strong == 0 || b.mode()&strong == 0:
		return false
	case either&machine.BlockScope != 0 && r.distance(a, b) == betweenBlocks:
		return false
	default:
		return either&machine.Atomic != 0 || both&machine.Releases != 0
	}
}

func (r *races) precedes(old *record, v *visit) bool {
	copied := old.mode()&machine.Async != 0
	if !copied && (old.thread == v.thread || old.thread-v.block.first < r.blockSize && old.time <= v.block.settled) {
		return true
	}
	if v.past == nil {
		return false
	}
	other := r.threadOf(old)
	return r.clocks.covers(v.past, agentOf(v.context, other.Block, copied)+agent(other.Index), old.time)
}

func (r *races) threadOf(of *record) machine.Thread {
	return machine.Thread{Block: int(of.thread / r.blockSize), Index: int(of.thread % r.blockSize)}
}

// distance is how far apart two threads are.
type distance int

const (
	withinWarp distance = iota
	betweenWarps
	betweenBlocks
)

func (r *races) distance(a, b *record) distance {
	switch one, other := r.threadOf(a), r.threadOf(b); {
	case one.Block != other.Block:
		return betweenBlocks
	case one.Warp() != other.Warp():
		return betweenWarps
	default:
		return withinWarp
	}
}

// writesTheSame is for the many correct kernels in which several threads write one value to one place.
func (r *races) writesTheSame(v *visit, old *record) bool {
	c := v.context
	if v.Mode&machine.Async != 0 && v.Mode&machine.Writes != 0 {
		return r.copiesTheSame(v, old)
	}
	if v.Mode&machine.Reads != 0 || v.Slots == nil || old.mode()&(machine.Async|machine.Reads) != 0 {
		return false
	}
	size := v.Size / len(v.Slots)
	for i, slot := range v.Slots {
		if machine.Load(v.Data[i*size:][:size]) != c.Regs[slot][v.Lane]&(1<<(8*size)-1) {
			return false
		}
	}
	return true
}

// copiesTheSame compares the copy that has just started with an earlier one that is in flight, or else with what is there.
func (r *races) copiesTheSame(v *visit, old *record) bool {
	c, other := v.context, r.threadOf(old)
	started := c.Warp.Copies[len(c.Warp.Copies)-1]
	for _, earlier := range c.Block.Warps[other.Warp()].Copies {
		if earlier.Lane == other.Lane() && earlier.Address == started.Address && earlier.Op.ID == old.op() {
			return old.thread != v.thread && earlier.Data == started.Data
		}
	}
	return bytes.Equal(v.Data, started.Data[:started.Size])
}
