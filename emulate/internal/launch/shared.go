package launch

import "ptxplay/emulate/internal/machine"

// DynamicUsers finds the functions that name an .extern .shared array, themselves or through their calls.
func DynamicUsers(program *machine.Program) map[*machine.Function]bool {
	users, callers := map[*machine.Function]bool{}, map[*machine.Function][]*machine.Function{}
	var pending []*machine.Function
	for _, f := range program.Functions {
		for _, slot := range f.Slots {
			if c := slot.Constant; c != nil && c.Variable != nil && c.Variable.Dynamic {
				pending = append(pending, f)
			}
		}
		for i := range f.Ops {
			if call := f.Ops[i].Call; call != nil {
				callers[call.Callee] = append(callers[call.Callee], f)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !users[f] {
			users[f], pending = true, append(pending, callers[f]...)
		}
	}
	return users
}
