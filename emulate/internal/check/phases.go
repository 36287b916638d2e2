package check

import (
	"strings"

	"ptxplay/emulate/internal/machine"
)

// A wait on an mbarrier comes after the arrivals of the phase that has ended, and not after those that faster threads have
// made in the next. So each of the object's two words is a channel, one for the even phases and one for the odd.

// findPhased marks the operations on mbarriers, by ID.
func findPhased(program *machine.Program) []bool {
	phased := make([]bool, len(program.Ops))
	for _, op := range program.Ops[1:] {
		phased[op.ID] = strings.Contains(op.Name, "mbarrier")
	}
	return phased
}

// phasesOf gives the words of an mbarrier's present and previous phase. The object's top bit is set in an odd one.
func phasesOf(object *machine.Access) (present, previous machine.Access) {
	odd := machine.Load(object.Data) >> 63
	present, previous = *object, *object
	present.Address, present.Size = object.Address+odd*wordBytes, wordBytes
	previous.Address, previous.Size = object.Address+(1-odd)*wordBytes, wordBytes
	return present, previous
}

// arrive is an update of an mbarrier. A phase hands on all the earlier ones too.
func (r *races) arrive(o *order, thread int, object *machine.Access) {
	present, previous := phasesOf(object)
	earlier, _ := o.channels.read(o.clocks, &previous)
	o.channels.write(o.clocks, &present, earlier)
	r.publish(o, thread, &present)
}

// awaitPhase is a test of an mbarrier that succeeds.
func (r *races) awaitPhase(o *order, thread int, object *machine.Access) {
	_, previous := phasesOf(object)
	r.acquire(o, thread, &previous)
}
