package ptx

import "strconv"

func (p *parser) block() *Block {
	defer p.nest()()
	block := &Block{Span: p.token.Span}
	p.expect("{")
	for !p.accept("}") {
		switch {
		case p.token.kind == endOfFile:
			fail(block.Span, "this { is never closed")
		case p.skipAnnotation():
		case p.at("{"):
			block.Statements = append(block.Statements, p.block())
		case p.token.kind == directive:
			block.Statements = append(block.Statements, p.declaration("an instruction, a label or a declaration")...)
		case p.token.kind == identifier && p.peek().text == ":":
			block.Statements = append(block.Statements, p.labelled())
		default:
			block.Statements = append(block.Statements, p.instruction())
		}
	}
	block.EndLine = p.previous.Line
	return block
}

func (p *parser) labelled() Statement {
	name := p.advance()
	p.advance()
	targets := &Targets{Span: name.Span, Name: name.text, Directive: p.token.text}
	switch {
	case p.accept(".branchtargets"), p.accept(".calltargets"):
		separated(p, func() *Targets { return p.targetNames(targets) })
	case p.accept(".callprototype"):
		p.signature(false)
	default:
		return &Label{name.Span, name.text}
	}
	p.expect(";")
	return targets
}

// maxTargets bounds what one L<N> shorthand may expand to.
const maxTargets = 1 << 12

func (p *parser) targetNames(targets *Targets) *Targets {
	name := p.name()
	if !p.accept("<") {
		targets.Names = append(targets.Names, name)
		return targets
	}
	count := p.count()
	if len(targets.Names)+count > maxTargets {
		fail(p.previous.Span, "a list of targets holds at most %d names", maxTargets)
	}
	// The names take memory as tokens do, and the next token checks the limit.
	p.tokens += count
	for i := range count {
		targets.Names = append(targets.Names, name+strconv.Itoa(i))
	}
	p.expect(">")
	return targets
}

func (p *parser) instruction() *Instruction {
	instruction := &Instruction{}
	if p.accept("@") {
		not := p.accept("!")
		name := p.take(identifier, "a predicate register")
		instruction.Guard = &Operand{Span: name.Span, Name: name.text, Not: not}
	}
	opcode := p.take(identifier, "an instruction")
	instruction.Opcode = opcode.text
	for p.token.kind == directive {
		instruction.Suffixes = append(instruction.Suffixes, p.advance().text[1:])
	}
	instruction.Span = p.since(opcode.Span)
	switch {
	case p.at(";"), p.at("}"):
	case opcode.text == "call":
		instruction.Operands = separated(p, p.callOperand)
	default:
		instruction.Operands = separated(p, p.operand)
	}
	p.expect(";")
	return instruction
}

func (p *parser) callOperand() Operand {
	start := p.token.Span
	if !p.accept("(") {
		return p.operand()
	}
	items := enclosed(p, ")", p.operand)
	return Operand{Span: p.since(start), Kind: List, Items: items}
}

func (p *parser) operand() Operand {
	start := p.token.Span
	var operand Operand
	switch {
	case p.accept("["):
		operand = Operand{Kind: Address, Items: enclosed(p, "]", p.operand)}
		p.accept(".unified")
	case p.accept("{"):
		operand = Operand{Kind: Vector, Items: enclosed(p, "}", p.operand)}
	default:
		operand = p.simpleOperand()
	}
	operand.Span = p.since(start)
	if p.accept("|") {
		second := p.named()
		return Operand{Span: p.since(start), Kind: Pair, Items: []Operand{operand, second}}
	}
	return operand
}

func isName(t token) bool { return t.kind == identifier && t.text != "WARP_SZ" }

func (p *parser) simpleOperand() Operand {
	start := p.token.Span
	switch {
	case isName(p.token):
		return p.named()
	case (p.at("!") || p.at("-")) && isName(p.peek()):
		not := p.advance().text == "!"
		operand := p.named()
		operand.Not, operand.Minus = not, !not
		return operand
	default:
		constant := p.expression()
		return Operand{Span: p.since(start), Kind: Literal, Constant: constant}
	}
}

func (p *parser) named() Operand {
	name := p.take(identifier, "a name")
	operand := Operand{Name: name.text}
	if p.token.kind == directive && p.token.Line == name.Line {
		operand.Selector = p.advance().text[1:]
	}
	if p.accept("[") {
		operand.Items = enclosed(p, "]", p.simpleOperand)
	}
	operand.Offset = p.offset()
	operand.Span = p.since(name.Span)
	return operand
}

func (p *parser) offset() int64 {
	if p.at("-") {
		fail(p.token.Span, "PTX writes a negative offset as +-, as in [%%rd1+-4]")
	}
	if !p.accept("+") {
		return 0
	}
	return int64(p.integer(p.token.Span, p.expression()))
}
