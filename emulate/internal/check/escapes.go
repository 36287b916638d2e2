package check

import (
	"strings"

	"ptxplay/emulate/internal/machine"
)

// A compare-and-swap often gets its expected value by reference, or from a memcpy. Pointers are not followed for that: all
// the stack slots whose address is taken count as one value, through which only that role passes.

// escaped is that value.
var escaped = value{inMemory: true}

func isStackPointer(function *machine.Function, slot machine.Slot) bool {
	return function.Slots[slot].Name == "%SP" || function.Slots[slot].Name == "%SPL"
}

// addEscapes is for an operation that names no stack slot.
func (g *flowGraph) addEscapes(function *machine.Function, op *machine.Op) {
	switch opcode, _, _ := strings.Cut(op.Name, "."); {
	case opcode == "add" && isStackPointer(function, op.Reads[0].Register):
		if offset := function.Slots[op.Reads[1].Slot].Constant; offset != nil {
			slot := value{function: function, slot: op.Reads[0].Register, inMemory: true, offset: offset.Bits}
			g.link(slot, escaped, expected)
			g.link(escaped, slot, expected)
		}
	case opcode == "ld" && !strings.Contains(op.Name, ".global") && !strings.Contains(op.Name, ".shared"):
		for _, result := range op.Writes {
			g.link(value{function: function, slot: result.Slot}, escaped, expected)
		}
	case opcode == "st" && strings.Contains(op.Name, ".local"):
		for _, use := range op.Reads {
			if !use.Steers {
				g.link(escaped, value{function: function, slot: use.Register}, expected)
			}
		}
	}
}
