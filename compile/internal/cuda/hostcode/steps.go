package hostcode

import (
	"fmt"
	"slices"
	"strings"
)

// memoryCalls are the runtime's functions that tell of a buffer, with the probe's name and number of arguments for each.
var memoryCalls = map[string]struct {
	name      string
	arguments int
}{
	"cudaMalloc": {"_allocate", 2}, "cudaMallocManaged": {"_allocate", 2}, "cudaMallocAsync": {"_allocate", 2},
	"cudaMallocHost": {"_allocate", 2}, "cudaHostAlloc": {"_allocate", 2}, "cudaMemset": {"_filled", 3}, "cudaMemsetAsync": {"_filled", 3},
}

// A stepper turns one function's statements into steps.
type stepper struct {
	*Source
	*probedFunction
	launching set
	// unset holds the variables that were declared with no value, and allocated those that point to a buffer.
	unset, allocated set
	distrusted       []string
}

func (s *Source) probeFunction(it item, launching set) []*step {
	f := &stepper{Source: s, probedFunction: &probedFunction{}, launching: launching, unset: set{}, allocated: set{}}
	open := s.find(it.from, it.body, "(")
	f.opening = &step{parts: []part{s.part(it.from, open+1, "")}, isSeed: true}
	for i, parameter := range s.arguments(open) {
		if i > 0 {
			f.opening.parts = append(f.opening.parts, literal(","))
		}
		f.opening.parts = append(f.opening.parts, s.part(parameter.from, parameter.to, "_Any"))
	}
	f.opening.parts = append(f.opening.parts, literal(") {"))
	if it.name == "main" && setOf("argc").anyIn(s.head(it)) {
		f.add(true, nil, literal("argc = 1;"))
	}
	f.statement(s.readBlock(it.body), false)
	if !setOf("void auto").anyIn(s.code[it.from:open]) {
		f.add(true, nil, literal("return {};"))
	}
	f.add(true, nil, literal("}"))
	dropUnneeded(f.steps)
	f.distrust(slices.DeleteFunc(f.distrusted, func(name string) bool { return f.allocated[name] }))
	for _, st := range f.steps {
		st.isSeed = true
	}
	return append([]*step{f.opening}, f.steps...)
}

func (f *stepper) add(isSeed bool, defines []string, parts ...part) {
	f.steps = append(f.steps, &step{parts: parts, defines: defines, isSeed: isSeed, in: f.probedFunction})
}

// statement adds a statement's steps. A loop's body is run once, so what is assigned in a loop cannot be trusted.
func (f *stepper) statement(n node, inLoop bool) {
	if n.children == nil {
		if !n.isLabel {
			f.simple(n, inLoop)
		}
		return
	}
	for _, c := range n.conditions {
		f.distrusted = slices.Concat(f.distrusted, f.assigned(c.from, c.to), f.exposed(c.from, c.to, f.unset), f.initialises(c.from, c.to))
		f.calls(c.from, c.to)
	}
	first, launches := f.word(n.from), HasLaunch(f.code[n.from:n.to]) || f.launching.anyIn(f.code[n.from:n.to])
	f.add(true, nil, literal("{"))
	for i, child := range n.children {
		switch {
		case first == "if" && len(n.conditions) == 1:
			// The else is an if of its own, so that either can be dropped.
			c, opening := n.conditions[0], literal("if ("+strings.Repeat("!", i)+"bool(")
			f.add(launches, f.assigned(child.from, child.to), opening, f.part(c.from, c.to, anyValue), literal("))"))
			f.add(true, nil, literal("{"))
			f.statement(child, inLoop)
			f.add(true, nil, literal("}"))
		case first == "switch" && launches && len(n.conditions) == 1:
			c := n.conditions[0]
			f.add(true, nil, literal("switch (long("), f.part(c.from, c.to, anyValue), literal("))"))
			f.cases(child)
		default:
			f.statement(child, inLoop || first != "{")
		}
	}
	f.add(true, nil, literal("}"))
}

// cases adds the body of a switch, which keeps its labels and the breaks that end them.
func (f *stepper) cases(body node) {
	f.add(true, nil, literal("{"))
	for _, child := range body.children {
		switch first := f.word(child.from); {
		case child.isLabel:
			f.add(true, nil, f.part(child.from, child.to, ""), literal(";"))
		case first == "{":
			f.cases(child)
		default:
			f.statement(child, true)
			if first == "break" || first == "return" {
				f.add(true, nil, literal("break;"))
			}
		}
	}
	f.add(true, nil, literal("}"))
}

func (f *stepper) simple(n node, inLoop bool) {
	declared, assigned := f.declared(n.from, n.to), f.assigned(n.from, n.to)
	f.distrusted = append(f.distrusted, f.exposed(n.from, n.to, f.unset)...)
	switch first := f.word(n.from); {
	case f.calls(n.from, n.to):
		f.distrusted = slices.Concat(f.distrusted, f.initialises(n.from, n.to), assigned)
	case len(declared) > 0 || typeWords[first]:
		for i := n.from; i < n.to; i = f.skip(i) {
			if next := f.word(i + 1); next == "," || next == ";" {
				f.unset[f.word(i)] = slices.Contains(declared, f.word(i))
			}
		}
		f.distrusted = append(f.distrusted, assigned...)
		f.add(typeWords[first], declared, f.valueParts(n)...)
	case inLoop || first == "return":
		f.distrusted = append(f.distrusted, assigned...)
	case len(assigned) > 0:
		f.add(false, assigned, f.valueParts(n)...)
	}
}

// initialises gives the variable that tokens start by declaring with a value, if they do.
func (s *Source) initialises(from, to int) []string {
	if end := s.find(from, to, "=", ":"); end < to {
		return s.declared(from, end+1)
	}
	return nil
}

// valueParts cuts a statement into parts, of which each value after an = can give way.
func (f *stepper) valueParts(n node) []part {
	var parts []part
	from := n.from
	for equals := f.find(from, n.to, "="); equals < n.to && f.takesAnyValue(n.from, equals); equals = f.find(from, n.to, "=") {
		end := f.find(equals, n.to, ",", ";")
		parts, from = append(parts, f.part(from, equals+1, ""), f.part(equals+1, end, anyValue)), end
	}
	return append(parts, f.part(from, n.to, ""))
}

// calls adds a step for each launch, call of a function that launches, and memory call. It reports whether there was one.
func (f *stepper) calls(from, to int) bool {
	before := len(f.steps)
	for i := from; i < to; i++ {
		memory, isMemory := memoryCalls[f.word(i)]
		switch {
		case f.word(i) == "{" && f.opensLambda(i) && HasLaunch(f.code[i:f.partner[i]]):
			f.statement(f.readBlock(i), true)
			i = f.partner[i]
		case f.code.LaunchAt(i):
			i = f.launch(from, i, to)
		case isMemory && f.word(i+1) == "(" && len(f.arguments(i+1)) >= memory.arguments:
			arguments := f.arguments(i + 1)[:memory.arguments]
			for _, name := range wordsOf(f.code[arguments[0].from:arguments[0].to]) {
				f.allocated[name] = true
			}
			f.add(true, nil, f.call(literal(memory.name), arguments)...)
		case f.launching[f.word(i)] && f.word(i-1) != ".":
			callee := f.mentionAt(i, to)
			if open := f.qualified(i) + len(callee); f.word(open) == "(" {
				f.add(true, nil, f.call(f.part(f.qualified(i), open, ""), f.arguments(open))...)
			}
		}
	}
	return len(f.steps) > before
}

// launch adds the step of a kernel that is named from start up to the <<< at open. It returns the index of the last >.
func (f *stepper) launch(start, open, to int) int {
	closer := f.endOfShape(open, to)
	if closer >= to {
		return to
	}
	shape := f.split(open+len("<<<"), closer)
	parts := f.call(literal(fmt.Sprintf("_launch<%d>", f.code[open].Line)), shape[:min(len(shape), 3)])
	f.add(true, nil, append(parts, f.call(f.part(start, open, ""), f.arguments(closer+len(">>>")))...)...)
	return closer + len(">>")
}

func (f *stepper) call(callee part, arguments []span) []part {
	parts := []part{callee, literal("(")}
	for i, argument := range arguments {
		if i > 0 {
			parts = append(parts, literal(","))
		}
		parts = append(parts, f.part(argument.from, argument.to, anyValue))
	}
	return append(parts, literal(");"))
}

// arguments are those between the parentheses that open at an index.
func (s *Source) arguments(open int) []span {
	if s.word(open) != "(" {
		return nil
	}
	return s.split(open+1, s.partner[open])
}

// split cuts at the commas that are outside brackets and template arguments.
func (s *Source) split(from, to int) []span {
	var list []span
	for i := from; from < to; i = s.skip(i) {
		if i >= to || s.word(i) == "," {
			list, from = append(list, span{from: from, to: min(i, to)}), i+1
		} else if s.word(i) == "<" && s.word(i+1) != "<" && s.word(i-1) != "<" {
			if end := s.skipAngles(i, to); end < to && s.word(end-1) == ">" {
				i = end - 1
			}
		}
	}
	return list
}
