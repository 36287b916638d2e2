package check

import (
	"math"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

// Why a run may have races that were not found.
const (
	tooMuchMemory = "the run touches too much memory, in too irregular a way, for every access to be remembered"
	tooManyFlags  = "the run has too many flags and locks to tell them all apart"
	tooMuchOrder  = "the run has too many threads and hand-overs to follow to its end"
)

const strong = machine.Atomic | machine.Volatile

// races finds accesses to shared and global memory that nothing orders. Forgetting one can hide a race, but never invents one.
type races struct {
	*findings
	clocks    *clocks
	shadow    shadow
	channels  channels
	roles     []role
	phased    []bool
	blockSize uint32
	// placings remembers placingOf.
	placings map[[2]*machine.Op]placing
	// clockBytes is what the clocks took when they were last weighed.
	clockBytes int
	unchecked  string
	// abandoned is set once order is no longer followed.
	abandoned bool
}

// blockRaces is what races keeps for a block.
type blockRaces struct {
	order
	// first is the number of the block's first thread in the grid.
	first  uint32
	shared []page
}

func newRaces(setup *machine.Setup, found *findings) *races {
	return &races{
		findings: found, clocks: newClocks(2 * agent(setup.Grid.Count()) * machine.MaxBlockSize), roles: analysisOf(setup.Program).roles,
		shadow: shadow{global: map[uint64]*page{}, budget: setup.Limits.MemoryBytes / 8}, blockSize: uint32(setup.Block.Count()),
		placings: map[[2]*machine.Op]placing{}, phased: findPhased(setup.Program),
	}
}

func (r *races) bytes() int { return r.shadow.bytes() + r.clockBytes + r.clocks.made }

func (r *races) startBlock(c *machine.Context) blockRaces {
	index := c.Block.Index
	if (index+1)*int(r.blockSize) > math.MaxUint32 {
		r.abandon()
	}
	return blockRaces{
		order: order{
			clocks: r.clocks, threads: agentOf(c, index, false), copies: agentOf(c, index, true), time: 1,
			arrived: map[int]knowledge{}, commits: map[int][]uint32{},
		},
		first: uint32(index) * r.blockSize, shared: make([]page, (machine.SharedBase+c.SharedBytes+pageBytes-1)/pageBytes),
	}
}

func agentOf(c *machine.Context, block int, copies bool) agent {
	if copies {
		block += c.Grid.Count()
	}
	return agent(block) * machine.MaxBlockSize
}

func (r *races) endBlock(b *blockRaces) {
	for i := range b.shared {
		r.shadow.discard(&b.shared[i])
	}
}

func (r *races) abandon() { r.abandoned, r.unchecked = true, tooMuchOrder }

// startStep moves the block's time on if that is due, and holds the clocks to their budget.
func (r *races) startStep(c *machine.Context, b *blockRaces) {
	if b.handedOver {
		if b.time, b.handedOver = b.time+1, false; b.time == math.MaxUint32 {
			r.abandon()
		}
	}
	if r.clocks.made < r.shadow.budget/2 {
		return
	}
	r.clocks.startWeighing()
	r.clockBytes = r.channels.bytes(r.clocks)
	for _, block := range c.Resident {
		if state, started := block.Shadow.(*blockState); started {
			r.clockBytes += state.bytes()
		}
	}
	if r.clockBytes > r.shadow.budget {
		r.abandon()
	}
}

// visit is an access on its way through the cells that it touches.
type visit struct {
	*machine.Access
	record
	context *machine.Context
	block   *blockRaces
	role    role
	past    *clock
}

// access looks for a race, and follows the order that atomics and flags create.
func (r *races) access(c *machine.Context, b *blockRaces, access *machine.Access) {
	thread := c.Warp.Index*lanes.Count + access.Lane
	v := visit{Access: access, context: c, block: b, role: r.roles[c.Op.ID]}
	if access.Mode&machine.Volatile != 0 && access.Space == machine.Shared && isSpread(c) {
		v.role |= spread
	}
	mode := v.role.apply(access.Mode)
	if mode&(machine.Volatile|machine.Writes) == machine.Volatile|machine.Writes && b.knowledgeOf(thread).fenced[toBlock] != (moment{}) {
		// A volatile store after a fence is the usual way to raise a flag.
		mode |= machine.Releases
	}
	acquires := mode&(machine.Atomic|machine.Reads|machine.Peeks) == machine.Atomic|machine.Reads
	if acquires && r.phased[c.Op.ID] {
		r.awaitPhase(&b.order, thread, access)
	} else if acquires {
		r.acquire(&b.order, thread, access)
	}
	v.record, v.past = newRecord(b.first+uint32(thread), b.time, c.Op, mode), b.knowledgeOf(thread).past
	observes := acquires && (mode&machine.Writes != 0 || v.role&waits != 0)
	for at, end := access.Address, access.Address+uint64(access.Size); at < end; {
		size := min(end-at, pageBytes-at%pageBytes)
		r.visitPage(&v, r.pageAt(b, access.Space, at), int(at%pageBytes), int(size), observes)
		at += size
	}
	switch {
	case mode&strong == 0 || mode&machine.Writes == 0:
	case r.phased[c.Op.ID]:
		r.arrive(&b.order, thread, access)
	default:
		r.publish(&b.order, thread, access)
	}
}

// isSpread reports whether the lanes of the running operation have different addresses.
func isSpread(c *machine.Context) bool {
	bases := c.Regs[c.Op.Addresses[0].Base]
	return c.Mask&^bases.Equal(bases[c.Mask.First()]) != 0
}

func (r *races) pageAt(b *blockRaces, space machine.Space, address uint64) *page {
	if space == machine.Shared {
		return &b.shared[address/pageBytes]
	}
	return r.shadow.globalPage(address / pageBytes)
}

// visitPage checks and records the part of an access that lies in one page. To observe a cell is to act on what the atomic
// writes so far have left there, which puts them all in the past: the last to count itself in may reset the counter.
func (r *races) visitPage(v *visit, p *page, offset, size int, observes bool) {
	first, end := r.shadow.open(p, offset, size)
	rivals := uint8(0xff)
	if v.mode()&machine.Writes == 0 {
		rivals <<= plainWrites
	}
	if p.forgotten&rivals != 0 {
		r.unchecked = tooMuchMemory
	}
	if rivals &= p.inUse; rivals != 0 {
		r.checkCells(v, p, rivals, first, end)
	}
	if observes && p.inUse>>atomicWrites != 0 {
		for _, layer := range p.layers[atomicWrites:] {
			if layer != nil {
				r.checkLockstep(v, &layer[first])
				clear(layer[first:end])
			}
		}
	}
	if v.mode()&(machine.Volatile|machine.Releases) == machine.Volatile|machine.Releases {
		v.dropOwnReads(p, first, end)
	}
	kind := layerOf(v.mode())
	layer := r.shadow.layer(p, kind)
	for cell := first; cell < end; cell++ {
		if kept := &layer[cell]; kept.time == 0 || r.precedes(kept, v) {
			*kept = v.record
			continue
		}
		// Of three that nothing orders, the two furthest apart are the least likely to be ordered later.
		second := &r.shadow.layer(p, kind+1)[cell]
		if second.time == 0 || r.distance(&layer[cell], &v.record) >= r.distance(&layer[cell], second) || r.precedes(second, v) {
			*second = v.record
		}
	}
}

// dropOwnReads is for a store that raises a flag, as in "serving += 1". Whoever sees it comes after its volatile read too.
func (v *visit) dropOwnReads(p *page, first, end int) {
	for _, layer := range p.layers[plainReads:atomicReads] {
		for cell := first; layer != nil && cell < end; cell++ {
			if read := &layer[cell]; read.thread == v.thread && read.mode()&machine.Volatile != 0 {
				*read = record{}
			}
		}
	}
}

func layerOf(mode machine.Mode) int {
	switch {
	case mode&machine.Writes != 0 && mode&strong != 0:
		return atomicWrites
	case mode&machine.Writes != 0:
		return plainWrites
	case mode&machine.Atomic != 0:
		return atomicReads
	default:
		return plainReads
	}
}
