package typing

import (
	"cmp"
	"slices"
	"strings"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/number"
)

// reader adds one function's copies to the graph.
type reader struct {
	*Types
	function  *machine.Function
	registers []*node
	// Calls reuse the room of their .param variables. staged is what has been stored there for the next, and call is the last.
	staged map[int]*node
	call   *machine.CallSite
}

func opcodeOf(op *machine.Op) string {
	opcode, _, _ := strings.Cut(op.Name, ".")
	return opcode
}

// Copies reports whether an operation's results are the bits that it was given.
func Copies(op *machine.Op) bool {
	return !op.ReadsSpecial && slices.Contains([]string{"mov", "selp", "shfl", "ld", "ldu", "ldmatrix", "st", "stmatrix"}, opcodeOf(op))
}

func (t *Types) readFunction(function *machine.Function) {
	r := &reader{Types: t, function: function, registers: t.registersOf(function), staged: map[int]*node{}}
	for i := range function.Ops {
		switch op := &function.Ops[i]; {
		case op.Call != nil && op.Call.Callee != nil && len(op.Call.Callee.Ops) > 0:
			r.readCall(op.Call)
		case Copies(op):
			r.readCopy(op)
		case opcodeOf(op) == "cp" && len(op.Addresses) == 2:
			value := r.newNode()
			r.readAccess(op, op.Addresses[0], value, true)
			r.readAccess(op, op.Addresses[1], value, false)
		default:
			r.readComputation(op)
		}
	}
}

// stated is the type that a copy gives what it copies. Compilers copy anything as .u32, so that says nothing.
func stated(t number.Type) number.Type {
	if t.IsFloat() {
		return t.Element()
	}
	return ""
}

func (r *reader) readCopy(op *machine.Op) {
	isData := func(use machine.Use) bool { return !use.Steers && use.Type != "pred" }
	var sources []*node
	for _, use := range op.Reads {
		if isData(use) {
			sources = append(sources, r.registers[use.Slot])
			join(&r.registers[use.Slot].wanted, stated(use.Type))
		}
	}
	if len(op.Writes) == 0 && len(op.Addresses) > 0 {
		for i, source := range sources {
			r.readAccess(op, elementAddress(op, op.Reads[len(op.Reads)-1].Type, i), source, true)
		}
	}
	for i, use := range op.Writes {
		result := r.registers[use.Slot]
		join(&result.given, stated(use.Type))
		switch {
		case len(op.Addresses) > 0:
			r.readAccess(op, elementAddress(op, use.Type, i), result, false)
		case op.Local != nil:
			r.pointAtLocal(op)
		case isData(use) && stated(use.Type) == "":
			for _, source := range sources {
				link(source, result)
			}
		}
	}
}

// elementAddress is the address of one element of a vector.
func elementAddress(op *machine.Op, element number.Type, index int) *machine.Address {
	address := *op.Addresses[0]
	address.Offset += uint64(index * element.Size())
	return &address
}

func (r *reader) pointAtLocal(op *machine.Op) {
	if result := r.registers[op.Writes[0].Slot]; op.Local != r.function.Depot {
		result.target = r.cell(r.function, op.Local.Offset)
	}
}

func (r *reader) readComputation(op *machine.Op) {
	if op.Call != nil {
		r.call = nil
		clear(r.staged)
	}
	for _, use := range op.Reads {
		join(&r.registers[use.Slot].wanted, elementOf(use.Type))
	}
	for _, use := range op.Writes {
		join(&r.registers[use.Slot].given, cmp.Or(elementOf(use.Type), mixed))
	}
	switch {
	case len(op.Writes) != 1 || len(op.Addresses) > 0:
	case op.Local != nil:
		r.pointAtLocal(op)
	case slices.Contains([]string{"add", "mad", "cvt", "cvta", "and", "or"}, opcodeOf(op)):
		for _, use := range op.Reads {
			source := r.registers[use.Slot]
			source.derived = append(source.derived, r.registers[op.Writes[0].Slot])
		}
	}
}

func (r *reader) readAccess(op *machine.Op, address *machine.Address, value *node, stores bool) {
	switch memory := r.fixedPlace(op, address, stores); {
	case memory == nil:
		r.accesses = append(r.accesses, access{r.registers[address.Base], value, stores})
	case stores:
		link(value, memory)
	default:
		link(memory, value)
	}
}

// fixedPlace is the parameter or the place on the stack that an address names, or nil.
func (r *reader) fixedPlace(op *machine.Op, address *machine.Address, stores bool) *node {
	function, base, offset := r.function, r.function.Slots[address.Base], int(address.Offset)
	holds := func(p machine.Place) bool { return p.Slots == nil && offset >= p.Offset && offset < p.Offset+p.Size }
	switch {
	case address.Space == machine.Param && base.Constant != nil:
		return r.cell(nil, int(base.Constant.Bits)+offset)
	case function.Depot != nil && (base.Name == "%SP" || base.Name == "%SPL"):
		return r.cell(function, function.Depot.Offset+offset)
	case address.Base != machine.FrameBase:
		return nil
	case op.Local != nil, !function.Kernel && slices.ContainsFunc(slices.Concat(function.Params, function.Results), holds):
		return r.cell(function, offset)
	case stores:
		r.staged[offset] = r.newNode()
		return r.staged[offset]
	case r.call != nil:
		if i := slices.IndexFunc(r.call.Results, holds); i >= 0 && i < len(r.call.Callee.Results) {
			return r.part(r.call.Callee, &r.call.Callee.Results[i], offset-r.call.Results[i].Offset)
		}
	}
	return r.unknown
}

func (r *reader) readCall(call *machine.CallSite) {
	callee := call.Callee
	r.registersOf(callee)
	for i, argument := range call.Args[:min(len(call.Args), len(callee.Params))] {
		if argument.Slots != nil {
			link(r.registers[argument.Slots[0]], r.part(callee, &callee.Params[i], 0))
			continue
		}
		for offset, value := range r.staged {
			if within := offset - argument.Offset; within >= 0 && within < min(argument.Size, callee.Params[i].Size) {
				link(value, r.part(callee, &callee.Params[i], within))
			}
		}
	}
	for i, result := range call.Results[:min(len(call.Results), len(callee.Results))] {
		if result.Slots != nil {
			link(r.part(callee, &callee.Results[i], 0), r.registers[result.Slots[0]])
		}
	}
	r.call = call
	clear(r.staged)
}
