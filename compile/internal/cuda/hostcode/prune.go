package hostcode

import (
	"slices"

	"ptxplay/compile/internal/ctext"
)

// A slicer goes through a function from its end, and keeps a statement only if a later one that it kept needs it.
type slicer struct {
	*Source
	needed set
	// local holds the variables, such as generic lambdas, whose use can instantiate a kernel.
	local set
	// keepsReturns is set where they decide the function's type.
	keepsReturns bool
}

func (s *Source) pruneBody(it item) {
	p := slicer{Source: s, needed: set{}, local: set{}, keepsReturns: setOf("auto").anyIn(s.head(it))}
	body := s.readBlock(it.body)
	if it.isTemplate && s.hasGenericLambda {
		// Only a call instantiates such a lambda, and any parameter may be one.
		for i := it.from; i < it.body; i++ {
			if next := s.word(i + 1); (next == "," || next == ")") && s.code[i].IsWord() {
				p.local[s.word(i)] = true
			}
		}
	}
	p.findLocalLaunchers(body)
	// Warnings and errors anywhere in a body are the host's, also where the function's head must stay.
	s.spans = append(s.spans, span{body.from, body.to, block})
	if !p.keep(body) {
		s.replace(body.from+1, body.to-1, ";")
		return
	}
	s.addTypeSpans(it)
}

func (p slicer) findLocalLaunchers(n node) {
	for _, child := range n.children {
		p.findLocalLaunchers(child)
	}
	if n.children == nil && p.isSeed(n.from, n.to) && !p.launchers[p.word(n.from)] {
		for _, name := range p.declared(n.from, n.to) {
			p.local[name] = true
		}
	}
}

// isSeed is true of a device lambda too, which is device code and so must be checked.
func (p slicer) isSeed(from, to int) bool {
	return p.launches(from, to) || p.local.anyIn(p.code[from:to]) || p.deviceWords.anyIn(p.code[from:to])
}

// keep reports whether a statement stays. If so, it has taken out what need not stay within it.
func (p slicer) keep(n node) bool {
	if n.children == nil {
		return !n.isLabel && p.keepSimple(n)
	}
	var dropped []node
	for _, child := range slices.Backward(n.children) {
		if !p.keep(child) {
			dropped = append(dropped, child)
		}
	}
	if len(dropped) == len(n.children) && !slices.ContainsFunc(n.conditions, func(c span) bool { return p.isSeed(c.from, c.to) }) {
		return false
	}
	for _, child := range dropped {
		if p.word(child.from) == "{" {
			p.replace(child.from+1, child.to-1)
		} else {
			p.replace(child.from, child.to, ";")
		}
	}
	if p.word(n.from) != "{" {
		p.spans = append(p.spans, span{n.from, n.to, statement})
	}
	for _, c := range n.conditions {
		switch {
		case p.word(c.from-2) == "catch":
			p.replace(c.from, c.to, "...")
			continue
		case p.word(c.from-2) == "for":
			c.role = loop
		}
		p.need(p.code[c.from:c.to])
		p.spans = append(p.spans, c)
	}
	return true
}

var typeWords = setOf("typedef using struct class union enum namespace")

func (p slicer) keepSimple(n node) bool {
	first := p.word(n.from)
	names := p.declared(n.from, n.to)
	if p.macros[first] != nil {
		// A macro may declare a variable that it is given, or one of its own.
		names = append(names, p.declaredByMacro(n)...)
	}
	if !p.isSeed(n.from, n.to) && !typeWords[first] && (first != "return" || !p.keepsReturns) &&
		!slices.ContainsFunc(names, func(name string) bool { return p.needed[name] }) {
		return false
	}
	p.spans = append(p.spans, span{n.from, n.to, statement})
	if equals := p.find(n.from, n.to, "="); len(names) > 0 && !p.isSeed(n.from, n.to) && p.takesAnyValue(n.from, equals) {
		for equals < n.to {
			end := p.find(equals, n.to, ",", ";")
			p.spans, equals = append(p.spans, span{equals + 1, end, value}), p.find(end, n.to, "=")
		}
	}
	for i, lambdaEnd := n.from, 0; i < n.to; i++ {
		switch {
		case p.isRun(i, "<"):
			i = p.simplifyLaunch(i, n)
		case p.deviceWords[p.word(i)] && p.word(i-1) == "]" && i >= lambdaEnd:
			lambdaEnd = p.skip(p.find(i, n.to, "{"))
			p.spans = append(p.spans, span{i, lambdaEnd, device})
		case p.word(i) == "{" && i >= lambdaEnd && p.opensLambda(i) && p.launches(i, p.partner[i]):
			inner := p
			inner.keepsReturns = true
			inner.keep(p.readBlock(i))
			i = p.partner[i]
		default:
			p.need(p.code[i : i+1])
		}
	}
	return true
}

// opensLambda reports whether a brace within a simple statement starts a function's body, and no initialiser.
func (s *Source) opensLambda(brace int) bool {
	last := s.word(s.partner[brace] - 1)
	return (last == ";" || last == "}") && slices.Contains([]string{"]", ")", "mutable"}, s.word(brace-1))
}

// takesAnyValue reports whether the type of a declaration stays the same whatever its initialiser.
func (s *Source) takesAnyValue(from, equals int) bool {
	return !typeWords[s.word(from)] && s.word(equals-1) != "]" && s.find(from, equals, "auto", "constexpr") == equals
}

// maxMacroRead keeps many uses of a huge macro from taking quadratic time.
const maxMacroRead = 200

func (p slicer) declaredByMacro(n node) []string {
	body := p.macros[p.word(n.from)]
	if first := body.At(0).Text; first == "do" || first == "{" || controlWords[first] || body.At(1).Text == "(" {
		return nil
	}
	return append(wordsOf(body[:min(len(body), maxMacroRead)]), wordsOf(p.code[n.from:n.to])...)
}

// simplifyLaunch gives a launch one thread, since its shape instantiates nothing, and returns the index of its last >.
// That also closes up the "<< <" that some editors make, which only nvcc reads.
func (p slicer) simplifyLaunch(open int, n node) int {
	closer := p.endOfShape(open, n.to)
	if closer >= n.to {
		p.need(p.code[open:n.to])
		return n.to
	}
	end := closer + len(">>>")
	p.replace(open, end, "<<<", "1", ",", "1", ">>>")
	if p.word(open-1) == ">" && p.word(p.skip(end)) == ";" {
		p.spans = append(p.spans, span{open, p.skip(end), arguments})
	}
	return end - 1
}

// endOfShape is the index of the >>> that closes the <<< at open. It is to or more if there is none.
func (s *Source) endOfShape(open, to int) int {
	closer := open + len("<<<")
	for closer < to && (!s.isRun(closer, ">") || s.word(closer+3) != "(") {
		closer = s.skip(closer)
	}
	return closer
}

func (p slicer) need(tokens ctext.Tokens) {
	for _, token := range tokens {
		if !p.needed[token.Text] && token.IsWord() {
			p.needed[token.Text] = true
			p.need(p.macros[token.Text])
		}
	}
}
