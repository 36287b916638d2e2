package hostcode

import (
	"regexp"
	"slices"

	"ptxplay/compile/internal/ctext"
	"ptxplay/internal/base/diag"
)

// A Loss is an error in host code that took the use of a kernel template with it.
type Loss struct {
	Cause diag.Diagnostic
	// Kernels spells the uses. It is empty where one goes through a macro or another template.
	Kernels []string
}

// A Doubt is a declaration that was taken for the host's, though a Word that is not defined might have marked it.
type Doubt struct {
	Word ctext.Token
	// Function is the name of what was declared, unless the word's own expansion would give that.
	Function string
}

// A changedName still compiles between two tokens, with another meaning than the source gives it.
type changedName struct {
	name     string
	from, to int
	// isStandIn is set where its type was replaced. Otherwise its declaration is gone, and another shows through.
	isStandIn bool
	cause     diag.Diagnostic
}

// recordLoss notes what goes with a span that an error sets aside.
func (s *Source) recordLoss(at span, d diag.Diagnostic) {
	cause := s.Cause(d)
	switch at.role {
	case arguments:
		at.from += len("<<<")
	case typeName:
		from, to := s.reachOf(at)
		s.changed = append(s.changed, changedName{s.word(at.to), from, to, true, cause})
	case declaration:
		s.recordDoubt(at, s.tokenAt(d))
		fallthrough
	case statement, block:
		s.recordNames(at, cause)
	}
	if s.launches(at.from, at.to) {
		s.Lost = append(s.Lost, Loss{cause, s.kernelsIn(at)})
	}
}

func (s *Source) kernelsIn(at span) []string {
	var kernels []string
	for i := at.from; i < at.to; i++ {
		if s.kernelTemplates[s.word(i)] {
			kernels = append(kernels, spell(s.mentionAt(i, at.to)))
		} else if s.launchers[s.word(i)] {
			return nil
		}
	}
	return slices.Compact(kernels)
}

func (s *Source) recordNames(at span, cause diag.Diagnostic) {
	for _, name := range s.declared(at.from, at.to) {
		s.causes[name] = cause
		if slices.ContainsFunc(s.items, func(it item) bool { return it.from != at.from && slices.Contains(s.names(it), name) }) {
			_, to := s.reachOf(at)
			s.changed = append(s.changed, changedName{name, at.to, to, false, cause})
		}
	}
}

// reachOf is the tokens that can use a name declared at a span: a function's for a parameter or a variable, and else all.
func (s *Source) reachOf(at span) (from, to int) {
	for _, it := range s.items {
		if it.isFunction && s.find(it.from, it.body, "(") < at.from && at.to <= it.to {
			return it.from, it.to
		}
	}
	return 0, len(s.code)
}

var (
	macroLike = regexp.MustCompile(`^(?:_\w+|[A-Z][A-Z\d_]{2,})$`)
	// hostMacros are those of libraries that are known to declare no device code.
	hostMacros = regexp.MustCompile(`^(?:TEST(?:_[FP]|_CASE)?|BENCHMARK\w*|PYBIND11_\w+|TORCH_LIBRARY\w*)$`)
)

// recordDoubt looks at a function that is set aside for an error at a token before its parameters.
func (s *Source) recordDoubt(at span, faulty int) {
	index := slices.IndexFunc(s.items, func(it item) bool { return it.from == at.from && it.isFunction && it.class == nil })
	if index < 0 {
		return
	}
	it, word := s.items[index], s.code.At(faulty)
	name := s.find(it.from, it.body, it.name)
	isUnknownMacro := macroLike.MatchString(it.name) && !hostMacros.MatchString(it.name) && s.macros[it.name] == nil
	switch {
	case isUnknownMacro && (name == it.from || faulty <= name):
		s.Doubted = append(s.Doubted, Doubt{Word: s.code[name]})
	case faulty >= name || it.body == it.to || !word.IsWord() || !s.code[faulty+1].IsWord():
		// The word is part of a type, or nothing is defined.
	case faulty+1 < name, faulty > it.from && s.word(faulty-1) == "void", macroLike.MatchString(word.Text) && !s.returnsValue(it):
		s.Doubted = append(s.Doubted, Doubt{word, it.name})
	}
}

func (s *Source) returnsValue(it item) bool {
	for i := it.body; i < it.to; i++ {
		if s.word(i) == "return" && s.word(i+1) != ";" {
			return true
		}
	}
	return false
}

var standIn = regexp.MustCompile(`<.*\b` + fillers[typeName][0] + `\b`)

// HasStandIn reports whether a function's name shows it to be an instance for the type that replaces unknown ones.
func HasStandIn(sourceName string) bool { return standIn.MatchString(sourceName) }

var measuring = setOf("sizeof decltype alignof")

// SetAsideMisled takes out the statements that compile, but may instantiate what the source does not, and reports
// whether there were any. A stand-in is harmless as an argument, unless the build shows that a template took its type.
func (s *Source) SetAsideMisled(standInWasDeduced bool) bool {
	var misled []span
	for _, c := range s.changed {
		for i := c.from; i < c.to; i++ {
			if s.word(i) != c.name || s.text[s.code[i].Offset] != c.name[0] {
				continue
			}
			isMeasured := measuring[s.word(i-1)] || measuring[s.word(i-2)]
			at := s.statementAt(i)
			isPassedOn := s.launches(at.from, at.to) || setOf("auto using typedef").anyIn(s.code[at.from:at.to])
			misleads := !c.isStandIn || standInWasDeduced && s.word(i+1) != "."
			if at.to > 0 && (isMeasured || isPassedOn && misleads) && !slices.Contains(misled, at) {
				misled = append(misled, at)
				s.recordLoss(at, c.cause)
			}
		}
	}
	return s.remove(misled)
}

// statementAt is the innermost statement around a token, or an empty span.
func (s *Source) statementAt(i int) span {
	var innermost span
	for _, at := range s.spans {
		if at.role == statement && at.from <= i && i < at.to && (innermost.to == 0 || at.to-at.from < innermost.to-innermost.from) {
			innermost = at
		}
	}
	return innermost
}
