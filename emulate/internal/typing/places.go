package typing

import (
	"cmp"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/number"
)

// cell is what lies at an offset of a function's frame or, with no function, at an address in a kernel's parameters.
type cell struct {
	function *machine.Function
	offset   int
}

// registersOf has a node for each of a function's slots. The first call puts the function in line to be read.
func (t *Types) registersOf(function *machine.Function) []*node {
	if t.registers[function] != nil {
		return t.registers[function]
	}
	nodes := make([]*node, len(function.Slots))
	for i, slot := range function.Slots {
		nodes[i] = t.newNode()
		switch c := slot.Constant; {
		case c == nil:
		case c.Variable != nil:
			nodes[i].target, nodes[i].given = t.variable(c.Variable), mixed
		case c.Bits != 0:
			// Zero is the same in every type.
			nodes[i].given = mixed
		}
	}
	t.registers[function], t.pending = nodes, append(t.pending, function)
	return nodes
}

func (t *Types) variable(v *machine.Variable) *node {
	if t.variables[v] == nil {
		holds := elementOf(t.setup.ObjectOf(v).Type)
		if v.Dynamic && holds.Bits() == 8 {
			// Dynamic shared memory is often declared as bytes, and cast.
			holds = ""
		} else if len(v.Data) > 0 {
			holds = cmp.Or(holds, mixed)
		}
		t.variables[v] = t.newMemory(holds)
	}
	return t.variables[v]
}

// cell gives a place in a frame, with the type of the source's variable there. It stands for all of an array that starts there.
func (t *Types) cell(function *machine.Function, offset int) *node {
	key := cell{function, offset}
	if t.cells[key] == nil {
		t.cells[key] = t.newMemory(t.localType(function, offset))
	}
	return t.cells[key]
}

func (t *Types) localType(function *machine.Function, offset int) number.Type {
	if function == nil || function.Depot == nil {
		return ""
	}
	for _, local := range t.setup.Source.Locals[function.Name] {
		if within := offset - function.Depot.Offset - local.Offset; within >= 0 && within < local.Size {
			return elementOf(local.Type)
		}
	}
	return ""
}

// part is the part of a parameter or a result that starts at some byte of it.
func (t *Types) part(function *machine.Function, place *machine.Place, offset int) *node {
	registers := t.registersOf(function)
	switch {
	case place.Slots != nil:
		return registers[place.Slots[offset*len(place.Slots)/place.Size]]
	case function.Kernel:
		return t.cell(nil, machine.ParamBase+place.Offset+offset)
	default:
		return t.cell(function, place.Offset+offset)
	}
}

func (t *Types) passArguments(arguments []number.Type) {
	entry := t.setup.Entry
	t.registersOf(entry)
	for i, argument := range arguments[:min(len(arguments), len(entry.Params))] {
		param, holds := t.part(entry, &entry.Params[i], 0), cmp.Or(elementOf(argument), mixed)
		if t.setup.ArgumentRegions[i] >= 0 {
			param.target, holds = t.newMemory(holds), mixed
		}
		param.given = holds
	}
}
