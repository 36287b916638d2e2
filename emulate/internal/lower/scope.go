package lower

import (
	"strconv"
	"strings"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/ptx"
)

// symbol is what a name stands for. One of the groups of fields is set.
type symbol struct {
	// declaration is set for registers and memory.
	declaration *ptx.Variable

	// slots are a register's, given out on first use so that %r<100000> costs nothing.
	slots []machine.Slot
	// variable is memory outside frames, and place is memory in a frame or among a kernel's parameters.
	variable *machine.Variable
	place    *machine.Place
	space    machine.Space

	function *machine.Function
	label    *int
	targets  *ptx.Targets
}

func (s *symbol) isRegister() bool { return s.declaration != nil && s.declaration.Space == "reg" }

type scope struct {
	outer  *scope
	names  map[string]*symbol
	ranges map[string]*ptx.Variable
}

func newScope(outer *scope) *scope {
	return &scope{outer: outer, names: map[string]*symbol{}, ranges: map[string]*ptx.Variable{}}
}

func (s *scope) declare(name string, entry *symbol) bool {
	if s.findHere(name) != nil {
		return false
	}
	s.names[name] = entry
	return true
}

func (s *scope) find(name string) *symbol {
	for ; s != nil; s = s.outer {
		if entry := s.findHere(name); entry != nil {
			return entry
		}
	}
	return nil
}

func (s *scope) findHere(name string) *symbol {
	if entry := s.names[name]; entry != nil {
		return entry
	}
	prefix := strings.TrimRight(name, "0123456789")
	declaration := s.ranges[prefix]
	if declaration == nil {
		return nil
	}
	index, err := strconv.Atoi(name[len(prefix):])
	if err != nil || index >= declaration.Range {
		return nil
	}
	// %r01 is %r1.
	name = prefix + strconv.Itoa(index)
	if s.names[name] == nil {
		s.names[name] = &symbol{declaration: declaration}
	}
	return s.names[name]
}

// rangeOf finds the declaration %r<N> that a name such as %r9 was meant to be in.
func (s *scope) rangeOf(name string) *ptx.Variable {
	for ; s != nil; s = s.outer {
		if declaration := s.ranges[strings.TrimRight(name, "0123456789")]; declaration != nil {
			return declaration
		}
	}
	return nil
}
