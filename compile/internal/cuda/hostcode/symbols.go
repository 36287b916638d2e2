package hostcode

import (
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/internal/base/diag"
)

var (
	variableSpaces = setOf("__constant__ __device__ __managed__")
	// readers take a variable and leave it as it is.
	readers = setOf("sizeof decltype cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync cudaGetSymbolSize printf")
)

// SetVariables gives the first place where the host code of a file sets each of the device's variables.
func SetVariables(file, text string) map[string]diag.Position {
	if !strings.Contains(text, "Symbol") && !strings.Contains(text, "__managed__") {
		return nil
	}
	s := read(text, ctext.Scan(text))
	if s == nil {
		return nil
	}
	declared, managed := set{}, set{}
	for _, it := range s.items {
		if words := wordsOf(s.head(it)); !it.isFunction && it.class == nil && variableSpaces.anyIn(s.head(it)) {
			for _, name := range s.names(it) {
				declared[name], managed[name] = true, slices.Contains(words, "__managed__")
			}
		}
	}
	places := map[string]diag.Position{}
	for _, it := range s.items {
		for i := it.body; it.isHostDefinition() && i < it.to; i++ {
			name := s.word(i)
			switch {
			case readers[name] && s.word(i+1) == "(":
				i = s.partner[i+1]
			case places[name].Line > 0 || !s.isVariable(i):
			// Host code can do nothing with a variable that is not managed but hand it to the runtime, perhaps through a wrapper.
			case managed[name] && s.changesManaged(i), declared[name] && !managed[name] && s.isArgument(i), s.isCopiedTo(i):
				places[name] = diag.Position{File: file, Line: s.code[i].Line}
			}
		}
	}
	return places
}

// isCopiedTo also finds a variable that another file declares.
func (s *Source) isCopiedTo(i int) bool {
	return s.word(i-1) == "(" && strings.HasPrefix(s.word(i-2), "cudaMemcpyToSymbol") && s.word(i+1) == ","
}

func (s *Source) isArgument(i int) bool {
	before, after := s.word(s.qualified(i)-1), s.word(i+1)
	return (before == "(" || before == "," || before == "&" || before == ")") && (after == "," || after == ")")
}

func (s *Source) changesManaged(i int) bool {
	before := s.operatorAt(i - 2)
	return assignments[s.operatorAt(s.afterSelectors(i+1))] || before == "++" || before == "--" || before == ">>" || s.isArgument(i)
}
