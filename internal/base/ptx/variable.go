package ptx

import (
	"math"
	"slices"
	"strings"

	"ptxplay/internal/base/number"
)

var (
	spaces      = []string{".reg", ".param", ".local", ".shared", ".const", ".global", ".tex"}
	opaqueTypes = []string{".texref", ".samplerref", ".surfref"}
	// declarableTypes leaves out formats such as bf16, which live in .b registers.
	declarableTypes = strings.Fields(".pred .b8 .b16 .b32 .b64 .b128 .u8 .u16 .u32 .u64 .s8 .s16 .s32 .s64 .f16 .f16x2 .f32 .f64")
)

// count reads a number that sizes something.
func (p *parser) count() int {
	written := p.take(numeral, "a number")
	return countOf(written.Span, parseNumeral(written))
}

func countOf(at Span, value Constant) int {
	if value.Type.IsFloat() || value.Bits > math.MaxInt64>>16 {
		fail(at, "expected a whole number of a sensible size")
	}
	return int(value.Bits)
}

func (p *parser) skipAttribute() {
	if !p.accept(".attribute") {
		return
	}
	p.expect("(")
	enclosed(p, ")", func() []Constant {
		p.take(directive, ".managed or .unified")
		if p.accept("(") {
			return enclosed(p, ")", p.expression)
		}
		return nil
	})
}

func (p *parser) alignment() int {
	align := p.count()
	if align == 0 || align&(align-1) != 0 {
		fail(p.previous.Span, "an alignment is a power of two, and %d is not", align)
	}
	return align
}

// variableHead reads the space, alignment and type that the names of one declaration share.
func (p *parser) variableHead() Variable {
	v := Variable{Space: p.advance().text[1:], Vector: 1}
	for p.token.kind == directive {
		switch text := p.token.text; {
		case text == ".attribute":
			p.skipAttribute()
		case p.accept(".align"):
			// After .ptr, the alignment is that of the memory pointed to.
			if align := p.alignment(); !v.Pointer {
				v.Align = align
			}
		case p.accept(".v2"), p.accept(".v4"), p.accept(".v8"):
			v.Vector = int(text[2] - '0')
		case p.accept(".ptr"):
			v.Pointer = true
		case v.Pointer && (slices.Contains(spaces, text) || slices.Contains(opaqueTypes, text)):
			p.advance()
		case v.Type == "" && slices.Contains(opaqueTypes, text):
			v.Type, v.Opaque = "b64", true
			p.advance()
		case v.Type == "" && slices.Contains(declarableTypes, text):
			v.Type = number.Type(p.advance().text[1:])
		default:
			if t, ok := number.Lookup(text[1:]); ok && v.Type == "" {
				fail(p.token.Span, "a variable cannot be declared as %s; use .b%d", text, 8*t.Size())
			}
			p.unexpected("a type and a name")
		}
	}
	if v.Type == "" {
		p.unexpected("a type such as .b32")
	}
	if v.Type == "pred" && v.Space != "reg" {
		fail(p.previous.Span, "a predicate can only be declared in .reg")
	}
	return v
}

func (p *parser) declarator(v Variable) *Variable {
	v.Span = p.token.Span
	v.Name = p.name()
	if p.accept("<") {
		if v.Range = p.count(); v.Range == 0 {
			// %r<0> is valid and names nothing.
			v.Name, v.Range = v.Name+"<0>", 1
		}
		p.expect(">")
		return &v
	}
	for p.accept("[") {
		extent := 0
		if !p.at("]") {
			start := p.token.Span
			extent = countOf(start, p.expression())
		}
		v.Dimensions = append(v.Dimensions, extent)
		p.expect("]")
	}
	if p.accept("=") {
		initializer := p.initializer()
		v.Initializer = &initializer
	}
	return &v
}

func (p *parser) parameter() *Variable {
	if !p.at(".param") && !p.at(".reg") {
		p.unexpected(".param or .reg")
	}
	return p.declarator(p.variableHead())
}

func (p *parser) initializer() Operand {
	defer p.nest()()
	start := p.token.Span
	switch {
	case p.accept("{"):
		return Operand{Span: start, Kind: Vector, Items: enclosed(p, "}", p.initializer)}
	case p.token.kind == identifier && p.peek().text == "=":
		// A field of a texture or sampler reference.
		p.advance()
		p.advance()
		return p.initializer()
	case p.at("generic") && p.peek().text == "(":
		p.advance()
		p.advance()
		operand := p.named()
		p.expect(")")
		operand.Generic = true
		operand.Offset += p.offset()
		return operand
	case p.token.kind == numeral && p.peek().text == "(":
		mask := parseNumeral(p.advance()).Bits
		p.advance()
		operand := p.initializer()
		p.expect(")")
		operand.ByteMask = mask
		return operand
	default:
		return p.simpleOperand()
	}
}
