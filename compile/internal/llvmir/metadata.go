package llvmir

import "strconv"

// Node is a numbered metadata node.
type Node struct {
	// Kind is such as "DIBasicType", or empty for a tuple.
	Kind     string
	Operands []Tokens
}

// Field returns the first token of a field's value, or the zero Token.
func (n Node) Field(name string) Token {
	for _, operand := range n.Operands {
		if operand.At(0).Text == name+":" {
			return operand.At(1)
		}
	}
	return Token{}
}

// Nodes returns the numbered nodes by their reference, such as "!7".
func (m *Module) Nodes() map[string]Node {
	ts := m.Tokens
	nodes := map[string]Node{}
	for i := 0; i < len(ts); i = ts.Skip(i) {
		if ts[i].Kind != Metadata || ts.At(i+1).Text != "=" {
			continue
		}
		value := i + 2
		if ts.At(value).Text == "distinct" {
			value++
		}
		nodes[ts[i].Text] = Node{Kind: ts.At(value).Name(), Operands: ts.inside(value + 1).Split()}
	}
	return nodes
}

// Subprogram returns the reference to the function's debug information, or "".
func (f Function) Subprogram() string { return f.Suffix.debugAttachment() }

func (ts Tokens) debugAttachment() string {
	for i, token := range ts {
		if token.Text == "!dbg" {
			return ts.At(i + 1).Text
		}
	}
	return ""
}

// Locator returns a function that gives the source line on which debug information places an instruction, or its
// function when the instruction is nil or has no place. It gives 0 when it knows neither.
// lineOf gives the source line for a line of a file, or 0 for a file that is not the user's.
func (m *Module) Locator(lineOf func(file string, line int) int) func(f Function, instruction Tokens) int {
	nodes := m.Nodes()
	place := func(node, scope Node) int {
		line, _ := strconv.Atoi(node.Field("line").Text)
		return lineOf(nodes[scope.Field("file").Text].Field("filename").Name(), line)
	}
	return func(f Function, instruction Tokens) int {
		location := nodes[instruction.debugAttachment()]
		for range len(nodes) {
			if line := place(location, nodes[location.Field("scope").Text]); line != 0 {
				return line
			}
			if location = nodes[location.Field("inlinedAt").Text]; location.Kind == "" {
				break
			}
		}
		return place(nodes[f.Subprogram()], nodes[f.Subprogram()])
	}
}
