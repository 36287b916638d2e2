package isa

import (
	"slices"
	"strings"

	"ptxplay/emulate/internal/lower"
	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/number"
)

// Set is the instruction set, for lowering one module.
type Set struct {
	matches map[string]match
}

// NewSet makes a Set.
func NewSet() *Set { return &Set{matches: map[string]match{}} }

// instruction is an instruction whose form is known.
type instruction struct {
	*lower.Instruction
	types []number.Type
}

// Lower implements lower.InstructionSet.
func (s *Set) Lower(in *lower.Instruction) {
	m, ok := s.matches[in.Op.Name]
	if !ok {
		m = find(strings.Split(in.Op.Name, "."))
		s.matches[in.Op.Name] = m
	}
	if m.problem != "" {
		in.Fail("%s", m.problem)
		return
	}
	in.Needs(m.needs)
	if m.fidelity == NotEmulated {
		in.SkipOperands()
		in.Unsupported("%s is valid PTX, but is not emulated", in.Op.Name)
		return
	}
	typed := &instruction{in, m.types}
	m.build(typed)
	typed.takeShortcut()
}

func (in *instruction) is(opcode string) bool { return in.Syntax.Opcode == opcode }

func (in *instruction) has(modifier string) bool {
	return slices.Contains(in.Syntax.Suffixes, modifier)
}

// which gives the first of the instruction's suffixes that is among some modifiers, or "".
func (in *instruction) which(modifiers ...string) string {
	for _, suffix := range in.Syntax.Suffixes {
		if slices.Contains(modifiers, suffix) {
			return suffix
		}
	}
	return ""
}

// pick looks the instruction's opcode and suffixes up in a table, and gives the zero value if none is there.
func pick[T any](in *instruction, table map[string]T) T {
	for _, suffix := range in.Syntax.Suffixes {
		if value, ok := table[suffix]; ok {
			return value
		}
	}
	return table[in.Syntax.Opcode]
}

func (in *instruction) source(t number.Type) { in.Source(in.Next(), t, 0) }

// steering takes a source that decides what happens, such as a mask or a count.
func (in *instruction) steering(t number.Type) machine.Slot {
	return in.Source(in.Next(), t, lower.Steering)
}

func (in *instruction) result(t number.Type) machine.Slot { return in.Result(in.Next(), t, 0) }

// scalar is an instruction's meaning in one lane. Sources that it lacks hold arbitrary bits.
type scalar func(a, b, c, d uint64) uint64

// pair is a scalar with two results.
type pair func(a, b, c, d uint64) (first, second uint64)

// compute takes a result and sources of the given types, and runs f in each lane.
func (in *instruction) compute(f scalar, result number.Type, sources ...number.Type) {
	in.result(result)
	for _, t := range sources {
		in.source(t)
	}
	in.apply(f, result.Mask())
}

// sourceSlots is the operation's sources, padded to what a scalar takes.
func (in *instruction) sourceSlots() (slots [4]machine.Slot) {
	for i, use := range in.Op.Reads[:min(len(in.Op.Reads), len(slots))] {
		slots[i] = use.Slot
	}
	return slots
}

// apply runs f on the operands that have been taken.
func (in *instruction) apply(f scalar, mask uint64) {
	result, sources := in.Op.Writes[0].Slot, in.sourceSlots()
	in.Op.Exec = func(x *machine.Context) {
		into, a, b, c, d := x.Regs[result], x.Regs[sources[0]], x.Regs[sources[1]], x.Regs[sources[2]], x.Regs[sources[3]]
		// Go does not inline Each in a closure of an inlined function, and would allocate for it at every step.
		for rest := x.Mask; rest != 0; rest &= rest - 1 {
			lane := rest.First()
			into[lane] = f(a[lane], b[lane], c[lane], d[lane]) & mask
		}
	}
}

// applyPair is apply for two results, which f must already have cut to size.
func (in *instruction) applyPair(f pair) {
	first, second, sources := in.Op.Writes[0].Slot, in.Op.Writes[1].Slot, in.sourceSlots()
	in.Op.Exec = func(x *machine.Context) {
		a, b, c, d := x.Regs[sources[0]], x.Regs[sources[1]], x.Regs[sources[2]], x.Regs[sources[3]]
		for rest := x.Mask; rest != 0; rest &= rest - 1 {
			lane := rest.First()
			x.Regs[first][lane], x.Regs[second][lane] = f(a[lane], b[lane], c[lane], d[lane])
		}
	}
}

// eachLane runs an action lane by lane, until one stops the run.
func (in *instruction) eachLane(action func(c *machine.Context, lane int)) {
	in.Op.Exec = func(c *machine.Context) {
		for rest := c.Mask; rest != 0 && !c.Ended; rest &= rest - 1 {
			action(c, rest.First())
		}
	}
}

// doNothing is for hints.
func (in *instruction) doNothing() { in.Op.Exec = func(*machine.Context) {} }

// elementwise applies f to each half of a packed type, and leaves it as it is for any other.
func elementwise(t number.Type, f scalar) scalar {
	if t.Count() == 1 {
		return f
	}
	bits, mask := t.Element().Bits(), t.Element().Mask()
	return func(a, b, c, d uint64) uint64 {
		return f(a&mask, b&mask, c&mask, d&mask)&mask | f(a>>bits&mask, b>>bits&mask, c>>bits&mask, d>>bits&mask)<<bits
	}
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
