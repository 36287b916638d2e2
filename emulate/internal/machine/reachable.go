package machine

// Reachable lists what an entry refers to, directly or not. As on a GPU, the rest takes no room.
func (f *Function) Reachable() (functions []*Function, variables []*Variable) {
	functions = []*Function{f}
	seen := map[any]bool{f: true}
	note := func(c *Constant) {
		if c.Function != nil && !seen[c.Function] {
			seen[c.Function], functions = true, append(functions, c.Function)
		}
		if c.Variable != nil && !seen[c.Variable] {
			seen[c.Variable], variables = true, append(variables, c.Variable)
		}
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
