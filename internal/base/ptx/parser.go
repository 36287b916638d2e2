package ptx

import (
	"fmt"
	"strings"

	"ptxplay/internal/base/limits"
)

// SyntaxError is the first place where the text is not PTX.
type SyntaxError struct {
	Span
	Message string
	// Limit is set where the text may be PTX, but is past a limit.
	Limit bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// fail abandons the parse; Parse recovers.
func fail(at Span, format string, args ...any) {
	panic(&SyntaxError{Span: at, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) exceed(format string, limit int) {
	panic(&SyntaxError{Span: p.token.Span, Message: fmt.Sprintf(format, limit), Limit: true})
}

type parser struct {
	lexer           lexer
	token, previous token
	limits          limits.Run
	depth, tokens   int
}

// Parse reads a module.
func Parse(source string, within limits.Run) (module *Module, problem *SyntaxError) {
	defer func() {
		if thrown := recover(); thrown != nil {
			syntaxError, ok := thrown.(*SyntaxError)
			if !ok {
				panic(thrown)
			}
			module, problem = nil, syntaxError
		}
	}()
	p := &parser{limits: within, lexer: lexer{rest: strings.TrimPrefix(source, "\ufeff"), line: 1, column: 1}}
	p.advance()
	return p.module(), nil
}

func (p *parser) advance() token {
	if p.tokens++; p.tokens > p.limits.Tokens {
		p.exceed("the module is longer than the limit of %d tokens", p.limits.Tokens)
	}
	p.previous, p.token = p.token, p.lexer.next()
	return p.previous
}

func (p *parser) peek() token {
	ahead := p.lexer
	return ahead.next()
}

func (p *parser) at(text string) bool { return p.token.text == text }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) unexpected(wanted string) {
	if p.token.kind == endOfFile {
		fail(Span{max(p.previous.Line, 1), max(p.previous.Column, 1), p.previous.EndColumn}, "expected %s, but the text ends here", wanted)
	}
	fail(p.token.Span, "expected %s, found %.40q", wanted, p.token.text)
}

func (p *parser) expect(text string) {
	if p.accept(text) {
		return
	}
	if text == ";" && p.token.Line > p.previous.Line {
		fail(p.previous.Span, "expected \";\" after %.40q", p.previous.text)
	}
	p.unexpected(fmt.Sprintf("%q", text))
}

func (p *parser) take(kind tokenKind, wanted string) token {
	if p.token.kind != kind {
		p.unexpected(wanted)
	}
	return p.advance()
}

// nest counts one level of nesting until the function it returns is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > p.limits.Nesting {
		p.exceed("this is nested deeper than the limit of %d levels", p.limits.Nesting)
	}
	return func() { p.depth-- }
}

// separated reads one or more items with commas between them.
func separated[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed reads any number of items and the bracket that closes them.
func enclosed[T any](p *parser, closer string, item func() T) []T {
	defer p.nest()()
	if p.accept(closer) {
		return nil
	}
	items := separated(p, item)
	p.expect(closer)
	return items
}

func (p *parser) name() string { return p.take(identifier, "a name").text }

// since stretches a span to the last token read, if that is on the same line.
func (p *parser) since(start Span) Span {
	if p.previous.Line == start.Line {
		start.EndColumn = p.previous.EndColumn
	}
	return start
}
