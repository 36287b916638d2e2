package passes

import (
	"slices"
	"strings"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/number"
)

// run names the neighbouring operations that one copy of one place in the source gave.
type run struct{ place, start int }

func findRuns(ops []machine.Op, roles []role, places []int) []run {
	runs := make([]run, len(ops))
	var current run
	for pc := range ops {
		if line := ops[pc].Line; line >= 1 && line <= len(places) && places[line-1] != 0 {
			current = run{places[line-1], pc}
		}
		runs[pc] = current
	}
	for start, end := 0, 1; start < len(ops); start, end = end, end+1 {
		for end < len(ops) && runs[end] == runs[start] {
			end++
		}
		// A call that was inlined without lines of its own, such as atomicAdd, has one .loc for copies that follow each other.
		if slices.ContainsFunc(roles[start:end], func(r role) bool { return r == computing }) {
			for pc, length := start, period(ops[start:end]); pc < end; pc++ {
				runs[pc].start = pc - (pc-start)%length
			}
		}
	}
	return runs
}

// period is the length of the shortest sequence of instructions that, repeated, gives them all.
func period(ops []machine.Op) int {
	sameName := func(a, b machine.Op) bool { return a.Name == b.Name }
	for length := 1; length <= len(ops)/2; length++ {
		if len(ops)%length == 0 && slices.EqualFunc(ops[length:], ops[:len(ops)-length], sameName) {
			return length
		}
	}
	return len(ops)
}

// role is what an operation is for.
type role int

const (
	// copying tells nothing of passes, and addressing little: the optimiser moves and repeats both freely.
	copying role = iota
	addressing
	branching
	loading
	storing
	computing
)

func roleOf(function *machine.Function, op *machine.Op) role {
	opcode, _, _ := strings.Cut(op.Name, ".")
	switch {
	case opcode == "mov", opcode == "cvta", strings.Contains(op.Name, ".param"):
		return copying
	case opcode == "ld" && len(op.Reads) > 0 && function.Slots[op.Reads[0].Slot].Name == "%SP":
		// Unoptimised code reads each variable from the stack.
		return copying
	case op.Flow == machine.Branch:
		return branching
	case opcode == "ld":
		return loading
	case opcode == "st":
		return storing
	case op.Carry != machine.ThroughMemory && len(op.Writes) == 1 && isAddressType(op.Writes[0].Type):
		return addressing
	default:
		return computing
	}
}

func isAddressType(t number.Type) bool { return t.Bits() == 64 && !t.IsFloat() }

// site is something that a pass does once: one role at one place, as when += loads, adds and stores.
type site struct {
	place int
	role  role
}

// sitesOf has an entry for each of a line's operations: its site if it is the first of its run to stand for that, or else zero.
func (f *Finder) sitesOf(own []int) map[int]site {
	least := loading
	if !slices.ContainsFunc(own, func(pc int) bool { return f.roles[pc] >= least }) {
		least = addressing
	}
	sites, lastRun := map[int]site{}, map[site]run{}
	for _, pc := range own {
		if least == loading && f.roles[pc] == branching && f.ops[pc].Guard == machine.NoSlot {
			// The jump that leaves a loop is given the line of the loop's last statement.
			continue
		}
		at := site{f.runs[pc].place, f.roles[pc]}
		sites[pc] = site{}
		if at.place != 0 && at.role >= least && lastRun[at] != f.runs[pc] {
			sites[pc], lastRun[at] = at, f.runs[pc]
		}
	}
	return sites
}
