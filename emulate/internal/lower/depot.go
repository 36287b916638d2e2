package lower

import (
	"maps"
	"slices"
	"strings"

	"ptxplay/emulate/internal/machine"
)

// divideDepot finds the variables in the one array that LLVM and nvcc declare for all of a function's. Both take a
// variable's address by adding its offset to %SP or %SPL, and never that of an element.
func (f *function) divideDepot() {
	function := f.lowered
	at := slices.IndexFunc(function.Locals, func(p machine.Place) bool { return strings.HasPrefix(p.Name, "__local_depot") })
	if at < 0 {
		return
	}
	depot := &function.Locals[at]
	function.Depot = depot
	variables := map[int]*machine.Place{}
	for i := range function.Ops {
		op := &function.Ops[i]
		if !strings.HasPrefix(op.Name, "add.") || len(op.Reads) != 2 {
			continue
		}
		base, addend := function.Slots[op.Reads[0].Slot].Name, function.Slots[op.Reads[1].Slot].Constant
		if base != "%SP" && base != "%SPL" || addend == nil || addend.Bits >= uint64(depot.Size) {
			continue
		}
		offset := depot.Offset + int(addend.Bits)
		if variables[offset] == nil {
			variables[offset] = &machine.Place{Name: "a local variable", Type: depot.Type, Offset: offset, InDepot: true}
		}
		op.Local = variables[offset]
	}
	end := depot.Offset + depot.Size
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(variables))) {
		variables[offset].Size, end = end-offset, offset
	}
}
