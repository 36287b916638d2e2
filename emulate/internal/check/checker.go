// Package check finds the bugs that a run survives: races in shared memory, uses of undefined values and misuse of .sync.
package check

import (
	"cmp"
	"slices"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

// maxFindings is more distinct bugs than anyone reads.
const maxFindings = 100

// Checker is a machine's observer. It must watch the run from its first step.
type Checker struct {
	found []machine.Finding
	// places gives the index in found of each distinct bug.
	places map[place]int
	// heap is the state of each block from malloc, by its address.
	heap map[uint64]*memory
	// loaded is what the running collective has read.
	loaded struct {
		undefined *origin
		defined   bool
	}
	// notes is the number of origins kept beside memory.
	notes int
	// beyond remembers liesBeyond.
	beyond      map[[2]*machine.Op]bool
	sourceLines []int
}

// place is what the repeats of one bug have in common.
type place struct {
	kind        machine.Kind
	line, other int
	format      string
}

// New makes a Checker. Given the source line of each PTX line, it merges the copies that unrolling makes of a bug.
func New(sourceLines []int) *Checker {
	return &Checker{places: map[place]int{}, heap: map[uint64]*memory{}, beyond: map[[2]*machine.Op]bool{}, sourceLines: sourceLines}
}

// sourceLine is negative, to keep it apart from the PTX lines that stand for themselves.
func (k *Checker) sourceLine(line int) int {
	if line >= 1 && line <= len(k.sourceLines) && k.sourceLines[line-1] != 0 {
		return -k.sourceLines[line-1]
	}
	return line
}

// Count is the number of findings.
func (k *Checker) Count() int { return len(k.found) }

// Findings gives what has been found so far, in the order of the run.
func (k *Checker) Findings() []machine.Finding {
	found := slices.Clone(k.found)
	slices.SortStableFunc(found, func(a, b machine.Finding) int { return cmp.Compare(a.Step, b.Step) })
	return found
}

// report counts a repeat, and describes only a bug that is new. It gives nil once the list is full.
func (k *Checker) report(at place, describe func() machine.Finding) *machine.Finding {
	line, other := k.sourceLine(at.line), k.sourceLine(at.other)
	at.line, at.other = max(line, other), min(line, other)
	index, known := k.places[at]
	switch {
	case known:
		k.found[index].Count++
	case len(k.found) == maxFindings:
		return nil
	default:
		index, k.places[at] = len(k.found), len(k.found)
		k.found = append(k.found, describe())
	}
	return &k.found[index]
}

// Misuse implements machine.Observer.
func (k *Checker) Misuse(c *machine.Context, lane int, format string, args []any) {
	k.report(place{kind: machine.Sync, line: c.Op.Line, format: format}, func() machine.Finding { return c.Finding(machine.Sync, lane, format, args...) })
}

// Issue implements machine.Observer.
func (k *Checker) Issue(c *machine.Context) {
	k.checkOperands(c)
	if c.Op.Flow == machine.Exit || c.Op.Flow == machine.Return && c.Frame.Caller == nil {
		k.checkResults(c)
		if order := orderOf(c); order != nil {
			order.exit(threadsOf(c, c.Mask))
		}
	}
}

// Retire implements machine.Observer.
func (*Checker) Retire(*machine.Context) {}

// Access implements machine.Observer.
func (k *Checker) Access(c *machine.Context, access *machine.Access) {
	k.carryThroughMemory(c, access)
	if access.Space == machine.Shared || access.Space == machine.Global {
		warpStateOf(c.Warp).touched[access.Lane] = c.Op
	}
	if access.Space == machine.Shared || access.Space == machine.Global && access.Mode&(machine.Atomic|machine.Volatile) != 0 {
		k.checkOrder(c, access)
	}
}

// Exchange implements machine.Observer.
func (k *Checker) Exchange(c *machine.Context, x *machine.Exchange) {
	k.carryAcrossLanes(c, x)
	if order := orderOf(c); order != nil && c.Op.Collective.Orders {
		var meeting gathering
		order.arrive(&meeting, threadsOf(c, x.Mask))
		order.depart(&meeting, threadsOf(c, x.Mask))
	}
}

// Arrive implements machine.Observer.
func (*Checker) Arrive(c *machine.Context, barrier int, mask lanes.Mask) {
	for lane := range mask.Each() {
		warpStateOf(c.Warp).touched[lane] = nil
	}
	if order := orderOf(c); order != nil {
		order.arrive(&order.barriers[barrier], threadsOf(c, mask))
	}
}

// Release implements machine.Observer.
func (k *Checker) Release(c *machine.Context, barrier int, warps uint32) {
	k.checkSkippers(c, lanes.Mask(warps))
	order := orderOf(c)
	if order == nil {
		return
	}
	// A thread that has exited counts as arrived.
	order.barriers[barrier].absorb(order.exited.snapshot())
	for index := range lanes.Mask(warps).Each() {
		order.depart(&order.barriers[barrier], threads{index * lanes.Count, c.Block.Warps[index].Live})
	}
	order.barriers[barrier] = gathering{}
}

// Fence implements machine.Observer.
func (*Checker) Fence(c *machine.Context) {
	if order := orderOf(c); order != nil {
		order.fence(threadsOf(c, c.Mask))
	}
}

// blockState is what the checker keeps for a block that has shared memory.
type blockState struct {
	order
	shared  memory
	history []history
}

func stateOf(c *machine.Context) *blockState {
	block, ok := c.Block.Shadow.(*blockState)
	if !ok {
		block = &blockState{
			order:  newOrder(c.Setup.Block.Count()),
			shared: memory{states: make([]state, c.SharedBytes)}, history: make([]history, (c.SharedBytes+wordBytes-1)/wordBytes),
		}
		c.Block.Shadow = block
	}
	return block
}

// orderOf is nil for a block with no shared memory, in which nothing can race.
func orderOf(c *machine.Context) *order {
	if c.SharedBytes == 0 {
		return nil
	}
	return &stateOf(c).order
}
