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
	// acrossWarps marks the races in found that name threads of two warps.
	acrossWarps [maxFindings]bool
	// heap is the state of each block from malloc, by its address.
	heap map[uint64]*memory
	// loaded is what the running collective has read.
	loaded struct {
		undefined *origin
		defined   bool
	}
	// notes is the number of origins kept beside memory.
	notes int
}

// place is what the repeats of one bug have in common.
type place struct {
	kind        machine.Kind
	line, other int
	format      string
}

// New makes a Checker.
func New() *Checker { return &Checker{places: map[place]int{}, heap: map[uint64]*memory{}} }

// Findings gives what has been found so far, in the order of the run.
func (k *Checker) Findings() []machine.Finding {
	found := slices.Clone(k.found)
	slices.SortStableFunc(found, func(a, b machine.Finding) int { return cmp.Compare(a.Step, b.Step) })
	return found
}

// report counts a repeat, and describes only a bug that is new.
func (k *Checker) report(at place, describe func() machine.Finding) {
	if index, known := k.places[at]; known {
		k.found[index].Count++
	} else if len(k.found) < maxFindings {
		k.places[at] = len(k.found)
		k.found = append(k.found, describe())
	}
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
	if order := orderOf(c); order != nil {
		order.arrive(&order.barriers[barrier], threadsOf(c, mask))
	}
}

// Release implements machine.Observer.
func (*Checker) Release(c *machine.Context, barrier int, warps uint32) {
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
