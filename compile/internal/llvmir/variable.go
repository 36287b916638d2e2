package llvmir

// Variable is a global variable, defined or only declared.
type Variable struct {
	Name Token
	// Prefix holds the words before the type, such as the linkage.
	Prefix, Type Tokens
	// Value starts with the initialiser, if there is one, and runs to the definition's end.
	Value Tokens
	// Debug is the reference to its debug information, or "".
	Debug string
}

// Variables lists the module's global variables.
func (m *Module) Variables() []Variable {
	ts := m.Tokens
	var variables []Variable
	for start := 0; start < len(ts); {
		end := ts.Skip(start)
		for end < len(ts) && !startsEntity(ts, end) {
			end = ts.Skip(end)
		}
		entity := ts[start:end]
		for i := 0; entity[0].Kind == Global && i < len(entity); i = entity.Skip(i) {
			if entity[i].Text == "global" || entity[i].Text == "constant" {
				typ, rest := entity[i:].FirstType()
				variables = append(variables, Variable{Name: entity[0], Prefix: entity[:i], Type: typ, Value: rest, Debug: rest.debugAttachment()})
				break
			}
		}
		start = end
	}
	return variables
}

// startsEntity reports whether a top-level declaration or definition starts at i.
func startsEntity(ts Tokens, i int) bool {
	return ts[i].Text == "define" || ts[i].Text == "declare" || ts.At(i+1).Text == "="
}
