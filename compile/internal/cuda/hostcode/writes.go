package hostcode

import (
	"strings"
)

// operatorAt spells the punctuation that stands together from token i on.
func (s *Source) operatorAt(i int) string {
	const longest = len("<<=")
	operator := s.word(i)
	for ; len(operator) < longest && operator != "" && s.code[i].Offset+1 == s.code.At(i+1).Offset; i++ {
		if next := s.word(i + 1); !operatorTails[next] || strings.HasSuffix(operator, "=") && next != "=" {
			break
		}
		operator += s.word(i + 1)
	}
	return operator
}

var operatorTails, assignments = setOf("+ - < > ="), setOf("= += -= *= /= %= &= |= ^= <<= >>= ++ --")

// isVariable reports whether token i is a name, and no field's.
func (s *Source) isVariable(i int) bool {
	return s.code[i].IsWord() && s.word(i-1) != "." && s.operatorAt(i-2) != "->"
}

// assigned lists the variables that tokens assign to, in whole or in part, apart from initialising them.
func (s *Source) assigned(from, to int) []string {
	var names []string
	declares := len(s.declared(from, to)) > 0
	for i := from; i < to; i++ {
		if !s.isVariable(i) {
			continue
		}
		previous, before := s.code.At(i-1), s.operatorAt(i-2)
		followsType := previous.IsWord() && !notTypes[previous.Text] || declares && i > from && typeEnds[previous.Text]
		if assignments[s.operatorAt(s.afterSelectors(i+1))] && !followsType || before == "++" || before == "--" {
			names = append(names, s.word(i))
		}
	}
	return names
}

// afterSelectors is the index after the subscripts and fields that start at i.
func (s *Source) afterSelectors(i int) int {
	for s.word(i) == "[" || s.word(i) == "." {
		if s.word(i) == "." {
			i++
		}
		i = s.skip(i)
	}
	return i
}

var beforeOperand = setOf("( , { = )")

// exposed lists the variables that tokens let other code change: by their address, by a reference, or by reading a
// stream into them. One that is unset is taken to be passed by reference.
func (s *Source) exposed(from, to int, unset set) []string {
	var names []string
	for i, reads := from, false; i < to; i++ {
		isShift := s.operatorAt(i-2) == ">>" && s.word(i-3) != ">"
		// A stream is the first word of its statement or its condition, where a shift would have no effect.
		reads = reads || isShift && s.qualified(max(i-3, 0)) == from
		switch {
		case s.word(i) == "(" && s.code.At(i-1).IsWord():
			for _, argument := range s.arguments(i) {
				if name := s.word(argument.from); argument.to == argument.from+1 && s.mayChange(s.word(i-1), unset[name]) {
					names = append(names, name)
				}
			}
		case !s.isVariable(i):
		case s.word(i-1) == "&" && beforeOperand[s.word(i-2)], s.word(i-1) == "=" && s.word(i-3) == "&", isShift && reads:
			names = append(names, s.word(i))
		}
	}
	return names
}

// mayChange reports whether a call can change a variable that it is given by name.
func (s *Source) mayChange(callee string, isUnset bool) bool {
	if takes, isDefined := s.takesReference()[callee]; isDefined {
		return takes
	}
	return callee == "swap" || isUnset
}

// takesReference tells, for each function of the source, whether it has a parameter that is a reference.
func (s *Source) takesReference() set {
	if s.references == nil {
		s.references = set{}
		for _, it := range s.items {
			for _, p := range s.arguments(s.find(it.from, it.body, "(")) {
				isReference := s.find(p.from, p.to, "&") < p.to && s.word(p.from) != "const"
				s.references[it.name] = s.references[it.name] || isReference
			}
		}
	}
	return s.references
}
