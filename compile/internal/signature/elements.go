package signature

import (
	"slices"

	"ptxplay/compile/internal/llvmir"
)

// pointerElements guesses what each pointer parameter points to, by name. An IR pointer has no element type, so the
// guess is the type of the first access through it or through a pointer derived from it.
func pointerElements(f llvmir.Function) map[string]string {
	origins := map[string]string{}
	origin := func(operand llvmir.Tokens) string {
		_, rest := operand.FirstType()
		if rest.At(0).Kind != llvmir.Local {
			return ""
		}
		if name, derived := origins[rest[0].Name()]; derived {
			return name
		}
		return rest[0].Name()
	}
	elements := map[string]string{}
	access := func(pointer, value llvmir.Tokens) {
		if name := origin(pointer); elements[name] == "" {
			typ, _ := value.FirstType()
			if i := slices.IndexFunc(typ, func(t llvmir.Token) bool { return numberType(t.Text) != "" }); i >= 0 {
				elements[name] = numberType(typ[i].Text)
			}
		}
	}
	for _, instruction := range f.Instructions {
		var result string
		if instruction.At(1).Text == "=" {
			result, instruction = instruction[0].Name(), instruction[2:]
		}
		operands := append(instruction.Split(), nil, nil)
		switch instruction.At(0).Text {
		case "getelementptr":
			origins[result] = origin(operands[1])
		case "addrspacecast", "bitcast":
			origins[result] = origin(operands[0])
		case "load", "store":
			access(operands[1], operands[0])
		case "atomicrmw", "cmpxchg":
			access(operands[0], operands[1])
		}
	}
	return elements
}
