// Package hostcode takes out of a CUDA source what only the host would run, so that it needs no host library.
//
// Of each host function it leaves the statements that can instantiate a kernel template, and the declarations that
// those use. What clang then still refuses in host code is set aside piece by piece. Device code is never touched, and
// every token that stays keeps its line and column.
//
// A Probe is a second program, from which LLVM works out how the kernels are launched.
package hostcode

import (
	"bytes"
	"cmp"
	"slices"

	"ptxplay/compile/internal/ctext"
	"ptxplay/internal/base/diag"
)

// A role says what to do with a span that has an error.
type role int

const (
	// device code is left as it is, so its errors are the user's to see.
	device role = iota
	// declaration is outside any function, and goes whole.
	declaration
	// block is a function's body.
	block
	statement
	// value is an initialiser or a condition, and gives way to one of any type.
	value
	// typeName is that of a host function's parameter or result, and gives way to one that takes any value.
	typeName
	// loop is what stands between the parentheses of a for.
	loop
	// arguments are those of a launch that names its template arguments, and can do without the rest.
	arguments
)

var fillers = map[role][]string{block: {"{", "}"}, statement: {";"}, value: {"_Y"}, typeName: {"_W"}, loop: {";", ";"}}

// A span is the tokens from one index up to another.
type span struct {
	from, to int
	role     role
}

// Source is a CUDA source with host code in it.
type Source struct {
	// Line is that of main, or else of the first host function outside a class. It is 0 if there is none.
	Line int
	// Lost holds the errors that took a kernel template's launch with them.
	Lost []Loss
	// Doubted holds the unknown macros in what was set aside that may have made a kernel or a device function of it.
	Doubted []Doubt

	text []byte
	code ctext.Tokens
	// partner holds, for each opening bracket, the index of its closer.
	partner []int
	// attached holds the text that goes with a token of code: a pragma before it, or a filler in its place.
	attached map[int][][]byte
	macros   map[string]ctext.Tokens
	braces   ctext.Braces
	items    []item
	// spans nest, and one that has been set aside is no longer among them.
	spans []span
	// The words that mark device code, and those whose mention can instantiate a kernel.
	deviceWords, launchers        set
	plainKernels, kernelTemplates set
	// references is filled in by takesReference.
	references       set
	hasGenericLambda bool
	// causes holds, for each variable whose declaration was set aside, the error in it.
	causes map[string]diag.Diagnostic
	// changed holds the names that mean something else since an error was set aside.
	changed []changedName
}

type set map[string]bool

// Prune reads a source and takes out the host code that cannot matter. text is the source, or has its tokens in their
// places. The result is nil when there is no host code, or no telling where it is.
func Prune(text string, tokens ctext.Tokens) *Source {
	s := read(text, tokens)
	if s == nil {
		return nil
	}
	s.addMemberSpans()
	for _, it := range s.items {
		if it.isHostDefinition() {
			s.pruneBody(it)
		} else if it.isLoose() && (it.isStatement || !s.launches(it.from, it.to)) {
			s.replace(it.from, it.to)
		}
	}
	return s
}

// read outlines a source, and gives nil where Prune does.
func read(text string, tokens ctext.Tokens) *Source {
	s := &Source{text: []byte(text), causes: map[string]diag.Diagnostic{}}
	s.readTokens(tokens)
	if !s.pairBrackets() {
		return nil
	}
	s.outline(0, len(s.code), nil)
	if !s.classify() {
		return nil
	}
	s.findLaunchers()
	return s
}

// Text is what is left to compile.
func (s *Source) Text() string { return string(s.text) }

// IsHost reports whether a diagnostic is about host code.
func (s *Source) IsHost(d diag.Diagnostic) bool {
	return s.spanOf(d).role != device
}

// tokenAt is the index of the last token that starts no later than a diagnostic.
func (s *Source) tokenAt(d diag.Diagnostic) int {
	at, exact := slices.BinarySearchFunc(s.code, d, func(t ctext.Token, d diag.Diagnostic) int {
		return cmp.Or(t.Line-d.Line, t.Column-d.Column)
	})
	if !exact {
		at--
	}
	return at
}

// spanOf finds the innermost span at a diagnostic. Outside every span is device code.
func (s *Source) spanOf(d diag.Diagnostic) span {
	at, innermost := s.tokenAt(d), span{to: len(s.code) + 1}
	if at < 0 || s.code[at].Line != d.Line {
		return innermost // in a directive, or nowhere
	}
	for _, candidate := range s.spans {
		if candidate.from <= at && at < candidate.to && candidate.to-candidate.from <= innermost.to-innermost.from {
			innermost = candidate
		}
	}
	return innermost
}

// SetAside takes out the host code that has errors, and reports whether there was any. While device code has errors
// too, statements stay: the loss of a launch would take the errors of its kernel template out of sight.
func (s *Source) SetAside(messages []diag.Diagnostic) bool {
	errors := slices.DeleteFunc(slices.Clone(messages), func(d diag.Diagnostic) bool { return d.Severity != diag.Error || d.Line == 0 })
	inDevice := slices.ContainsFunc(errors, func(d diag.Diagnostic) bool { return !s.IsHost(d) })
	var faulty []span
	for _, d := range errors {
		at := s.spanOf(d)
		if at.role == device || inDevice && (at.role != declaration || s.launches(at.from, at.to)) || slices.Contains(faulty, at) {
			continue
		}
		faulty = append(faulty, at)
		s.recordLoss(at, d)
	}
	return s.remove(faulty)
}

// remove puts fillers in the place of spans, and reports whether there are any.
func (s *Source) remove(faulty []span) bool {
	// The inner spans come first, so that an outer one takes their fillers away with it.
	slices.SortFunc(faulty, func(a, b span) int { return (a.to - a.from) - (b.to - b.from) })
	for _, at := range faulty {
		s.replace(at.from, at.to, fillers[at.role]...)
		s.spans = slices.DeleteFunc(s.spans, func(inner span) bool { return at.from <= inner.from && inner.to <= at.to })
	}
	return faulty != nil
}

// Cause is the error that took away the declaration of a name that d finds undeclared, or else d itself.
func (s *Source) Cause(d diag.Diagnostic) diag.Diagnostic {
	if match := undeclared.FindStringSubmatch(d.Message); match != nil {
		return cmp.Or(s.causes[match[1]], d)
	}
	return d
}

// replace blanks tokens, and writes fillers where they stood. Comments and directives among them stay.
func (s *Source) replace(from, to int, fillers ...string) {
	for i := from; i < to; i++ {
		for _, text := range s.attached[i] {
			ctext.Blank(text)
		}
		ctext.Blank(s.text[s.code[i].Offset:][:len(s.code[i].Text)])
	}
	written := 0
	for i := from; i < to && len(fillers) > 0; i++ {
		at := max(written, s.code[i].Offset)
		room := s.text[at:min(at+len(fillers[0]), len(s.text))]
		if len(bytes.Trim(room, " ")) == 0 && at < s.code[i].Offset+len(s.code[i].Text) {
			s.attached[i] = append(s.attached[i], room)
			written, fillers = at+copy(room, fillers[0]), fillers[1:]
		}
	}
}
