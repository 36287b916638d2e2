package machine

import "slices"

// Reachable lists some functions and what they refer to, directly or not. As on a GPU, the rest takes no room.
func Reachable(roots ...*Function) (functions []*Function, variables []*Variable) {
	seen := map[any]bool{}
	note := func(c *Constant) {
		if c.Function != nil && !seen[c.Function] {
			seen[c.Function], functions = true, append(functions, c.Function)
		}
		if c.Variable != nil && !seen[c.Variable] {
			seen[c.Variable], variables = true, append(variables, c.Variable)
		}
	}
	for _, root := range roots {
		note(&Constant{Function: root})
	}
	for next, v := 0, 0; next < len(functions) || v < len(variables); {
		if v < len(variables) {
			for i := range variables[v].Data {
				note(&variables[v].Data[i].Constant)
			}
			v++
			continue
		}
		for _, slot := range functions[next].Slots {
			if slot.Constant != nil {
				note(slot.Constant)
			}
		}
		for _, op := range functions[next].Ops {
			if op.Call != nil {
				note(&Constant{Function: op.Call.Callee})
			}
		}
		next++
	}
	return functions, variables
}

// ReachableInProgram is Reachable for a launch that may be handed the address of a function, which an earlier one took.
func (p *Program) ReachableInProgram(entry *Function) ([]*Function, []*Variable) {
	functions, variables := Reachable(entry)
	if !slices.ContainsFunc(functions, (*Function).callsThroughPointer) {
		return functions, variables
	}
	roots := []*Function{entry}
	for _, function := range p.Functions {
		for _, slot := range function.Slots {
			if slot.Constant != nil {
				roots = append(roots, slot.Constant.Function)
			}
		}
	}
	for _, v := range p.Variables {
		for _, datum := range v.Data {
			roots = append(roots, datum.Function)
		}
	}
	return Reachable(roots...)
}

func (f *Function) callsThroughPointer() bool {
	return slices.ContainsFunc(f.Ops, func(op Op) bool { return op.Call != nil && op.Call.Callee == nil })
}
