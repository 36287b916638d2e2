package explain

import (
	"fmt"
	"strings"

	"ptxplay/emulate/internal/isa"
	"ptxplay/internal/base/number"
	"ptxplay/internal/base/softfloat"
)

// modifiers are those that can move a result away from where rounding puts it.
var modifiers = []struct {
	name, effect string
	flag         func(*isa.Rounding) *bool
}{
	{"ftz", "what is below the normal range becomes zero", func(r *isa.Rounding) *bool { return &r.Flush }},
	{"sat", "the result is clamped to the range from +0 to 1", func(r *isa.Rounding) *bool { return &r.Saturate }},
	{"relu", "a negative result becomes zero", func(r *isa.Rounding) *bool { return &r.ReLU }},
	{"satfinite", "what is too large becomes the largest number", func(r *isa.Rounding) *bool { return &r.Finite }},
}

// tryModifiers tells whether each modifier acted, by doing without it. It also names the last that did.
func (e *element) tryModifiers(value softfloat.Value) (acted string, notes []string) {
	given, plain := e.Arithmetic.Rounding, *e.Arithmetic
	var names []string
	for _, m := range modifiers {
		isFlush := m.name == "ftz"
		if !*m.flag(&given) && (!isFlush || !e.FlushesInputs) {
			continue
		}
		without, operands := *e.Arithmetic, e.flushed
		*m.flag(&without.Rounding), *m.flag(&plain.Rounding), names = false, false, append(names, m.name)
		if isFlush {
			operands = e.operands
		}
		switch other := without.Rounded(operands, given.Mode); {
		case other != e.Rounded(e.flushed, given.Mode):
			acted = m.name
			otherwise := number.Format(without.Result, other)
			notes = append(notes, fmt.Sprintf(".%s acted: %s. Without it, this would be %s.", m.name, m.effect, otherwise))
		case m.name == "satfinite" && acted == "" && e.isTooLarge(value):
			// The formats that have no infinity have no conversion without it.
			acted = m.name
			notes = append(notes, fmt.Sprintf(".%s acted: %s.", m.name, m.effect))
		case !isFlush || e.flushed == e.operands:
			notes = append(notes, fmt.Sprintf(".%s changed nothing here.", m.name))
		}
	}
	if other := plain.Rounded(e.operands, given.Mode); acted == "" && other != e.Rounded(e.flushed, given.Mode) {
		const format = "Either of .%s gives this. Without both, it would be %s."
		return names[len(names)-1], []string{fmt.Sprintf(format, strings.Join(names, " and ."), number.Format(plain.Result, other))}
	}
	return acted, notes
}

func (e *element) isTooLarge(value softfloat.Value) bool {
	return value.Class == softfloat.Infinite || value.Class == softfloat.Finite && e.overflows(value)
}

// sideOfResult is 1 for an exact value above the result, -1 for one below, and 0 for the same number. Neither is a NaN.
func (e *element) sideOfResult(value softfloat.Value) int {
	result := isa.Decode(e.Arithmetic.Result, e.result)
	switch {
	case value.Class == softfloat.Infinite:
		return signOf(value)
	case result.Class == softfloat.Infinite:
		return -signOf(result)
	case value.Class == softfloat.Zero:
		return -fraction(result).Sign()
	default:
		return exactly(e.Operation, e.operands).Cmp(fraction(result))
	}
}

func signOf(v softfloat.Value) int {
	if v.Negative {
		return -1
	}
	return 1
}

// explainClamp gives the one neighbour of a value that a modifier has moved: where it went.
func (e *element) explainClamp(modifier string, value softfloat.Value) {
	e.Clamp = modifier
	if result := e.Rounding.Result; e.sideOfResult(value) > 0 {
		e.Below = &result
	} else {
		e.Above = &result
	}
}
