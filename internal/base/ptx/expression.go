package ptx

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"ptxplay/internal/base/number"
)

var precedences = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

func truth(holds bool) Constant {
	if holds {
		return Constant{"s64", 1}
	}
	return Constant{"s64", 0}
}

func double(x float64) Constant { return Constant{"f64", math.Float64bits(x)} }

func parseNumeral(t token) Constant {
	text := strings.ToLower(t.text)
	switch {
	case strings.HasPrefix(text, "0f"):
		return parseFloatPattern(t, "f32")
	case strings.HasPrefix(text, "0d"):
		return parseFloatPattern(t, "f64")
	case !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".e"):
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			fail(t.Span, "%.40s is not a number that an f64 holds", t.text)
		}
		return double(x)
	}
	digits, unsigned := strings.CutSuffix(t.text, "U")
	bits, err := strconv.ParseUint(digits, 0, 64)
	if errors.Is(err, strconv.ErrRange) {
		fail(t.Span, "%.40s does not fit 64 bits", t.text)
	}
	if err != nil || strings.ContainsAny(text, "_o") {
		fail(t.Span, "%.40s is not a number", t.text)
	}
	if unsigned || bits > math.MaxInt64 {
		return Constant{"u64", bits}
	}
	return Constant{"s64", bits}
}

func parseFloatPattern(t token, kind number.Type) Constant {
	bits, err := strconv.ParseUint(t.text[2:], 16, 64)
	if err != nil || len(t.text) != 2+2*kind.Size() {
		fail(t.Span, "an %s bit pattern is %s and exactly %d hex digits", kind, t.text[:2], 2*kind.Size())
	}
	return Constant{kind, bits}
}

func (p *parser) integer(at Span, value Constant) uint64 {
	if value.Type.IsFloat() {
		fail(at, "expected an integer here, not a floating-point number")
	}
	return value.Bits
}

func (p *parser) expression() Constant {
	defer p.nest()()
	condition := p.binary(1)
	operator := p.token
	if !p.accept("?") {
		return condition
	}
	chosen := p.expression()
	p.expect(":")
	other := p.expression()
	kind := commonType(operator, chosen, other)
	if p.integer(operator.Span, condition) == 0 {
		chosen = other
	}
	return Constant{kind, chosen.Bits}
}

func (p *parser) binary(lowest int) Constant {
	left := p.unary()
	for p.token.kind == punctuation && precedences[p.token.text] >= lowest {
		operator := p.advance()
		right := p.binary(precedences[operator.text] + 1)
		if kind := commonType(operator, left, right); kind == "f64" {
			left = floatOperation(operator, math.Float64frombits(left.Bits), math.Float64frombits(right.Bits))
		} else {
			left = integerOperation(operator, kind, left, right.Bits)
		}
	}
	return left
}

func (p *parser) unary() Constant {
	defer p.nest()()
	operator := p.token
	switch {
	case p.token.kind == numeral:
		return parseNumeral(p.advance())
	case p.accept("WARP_SZ"):
		return Constant{"s64", 32}
	case p.accept("+"):
		return p.unary()
	case p.accept("-"):
		value := p.unary()
		if commonType(operator, value, value) == "f64" {
			return double(-math.Float64frombits(value.Bits))
		}
		return Constant{value.Type, -value.Bits}
	case p.accept("!"):
		return truth(p.integer(operator.Span, p.unary()) == 0)
	case p.accept("~"):
		return Constant{"u64", ^p.integer(operator.Span, p.unary())}
	case !p.accept("("):
		p.unexpected("an operand")
	case p.at(".s64"), p.at(".u64"):
		kind := number.Type(p.advance().text[1:])
		p.expect(")")
		return Constant{kind, p.integer(operator.Span, p.unary())}
	}
	value := p.expression()
	p.expect(")")
	return value
}

func commonType(operator token, a, b Constant) number.Type {
	switch {
	case a.Type == "f32" || b.Type == "f32":
		fail(operator.Span, "a 0f… bit pattern cannot be part of an expression")
	case a.Type.IsFloat() != b.Type.IsFloat():
		fail(operator.Span, "%s cannot mix an integer and a floating-point number", operator.text)
	case b.Type == "u64":
		return b.Type
	}
	return a.Type
}

func comparison[T cmp.Ordered](operator string, a, b T) (Constant, bool) {
	holds, ok := map[string]bool{"==": a == b, "!=": a != b, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b}[operator]
	return truth(holds), ok
}

func floatOperation(operator token, a, b float64) Constant {
	switch operator.text {
	case "+":
		return double(a + b)
	case "-":
		return double(a - b)
	case "*":
		return double(a * b)
	case "/":
		return double(a / b)
	}
	result, ok := comparison(operator.text, a, b)
	if !ok {
		fail(operator.Span, "%s takes integers", operator.text)
	}
	return result
}

func integerOperation(operator token, kind number.Type, left Constant, b uint64) Constant {
	a := left.Bits
	if b == 0 && (operator.text == "/" || operator.text == "%") {
		fail(operator.Span, "this constant expression divides by zero")
	}
	switch operator.text {
	case "+":
		return Constant{kind, a + b}
	case "-":
		return Constant{kind, a - b}
	case "*":
		return Constant{kind, a * b}
	case "/":
		if kind == "s64" {
			return Constant{kind, uint64(int64(a) / int64(b))}
		}
		return Constant{kind, a / b}
	case "%":
		return Constant{"s64", a % b}
	case "&":
		return Constant{kind, a & b}
	case "|":
		return Constant{kind, a | b}
	case "^":
		return Constant{kind, a ^ b}
	case "&&":
		return truth(a != 0 && b != 0)
	case "||":
		return truth(a != 0 || b != 0)
	case "<<":
		return Constant{left.Type, a << b}
	case ">>":
		if left.Type == "s64" {
			return Constant{left.Type, uint64(int64(a) >> b)}
		}
		return Constant{left.Type, a >> b}
	}
	result, _ := comparison(operator.text, a, b)
	if kind == "s64" {
		result, _ = comparison(operator.text, int64(a), int64(b))
	}
	return result
}
