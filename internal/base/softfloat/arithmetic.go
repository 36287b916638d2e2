package softfloat

import (
	"math"
	"math/bits"
)

// The operands of these functions are decoded values, so they have at most 53 significant bits.

var (
	invalid = Value{Class: NaN}
	// One is 1.0.
	One = Scaled(false, 1, 0)
)

// wide is a 128-bit magnitude times 2^scale.
type wide struct {
	high, low uint64
	scale     int
}

// product leaves the top bit clear, so that a sum cannot overflow.
func product(a, b Value) wide {
	high, low := bits.Mul64(a.Significand>>1, b.Significand)
	return wide{high, low, a.Exponent + b.Exponent - 125}
}

// rescaled shifts right to a larger scale and records lost bits in the lowest one.
func (w wide) rescaled(scale int) wide {
	var lost uint64
	switch shift := scale - w.scale; {
	case shift >= 128:
		w.high, w.low, lost = 0, 0, 1
	case shift >= 64:
		w.high, w.low, lost = 0, w.high>>(shift-64), w.low|w.high<<(128-shift)
	default:
		w.high, w.low, lost = w.high>>shift, w.low>>shift|w.high<<(64-shift), w.low<<(64-shift)
	}
	return wide{w.high, w.low | min(lost, 1), scale}
}

func (w wide) value(negative bool) Value {
	if w.high == 0 {
		return Scaled(negative, w.low, w.scale)
	}
	shift := bits.LeadingZeros64(w.high)
	return Scaled(negative, w.high<<shift|w.low>>(64-shift)|min(w.low<<shift, 1), w.scale+64-shift)
}

// Mul is a × b.
func Mul(a, b Value) Value {
	negative := a.Negative != b.Negative
	switch lesser, greater := min(a.Class, b.Class), max(a.Class, b.Class); {
	case greater == NaN, greater == Infinite && lesser == Zero:
		return invalid
	case greater == Infinite:
		return Value{Class: Infinite, Negative: negative}
	case lesser == Zero:
		return Value{Negative: negative}
	}
	return product(a, b).value(negative)
}

// Add is a + b. The mode only decides the sign of an exact zero.
func Add(a, b Value, mode Mode) Value { return FMA(a, One, b, mode) }

// FMA is a × b + c. The mode only decides the sign of an exact zero.
func FMA(a, b, c Value, mode Mode) Value {
	if a.Class != Finite || b.Class != Finite || c.Class != Finite {
		return addSpecial(Mul(a, b), c, mode)
	}
	x, y := product(a, b), product(c, One)
	scale := max(x.scale, y.scale)
	x, y = x.rescaled(scale), y.rescaled(scale)
	negative := a.Negative != b.Negative
	if negative == c.Negative {
		low, carry := bits.Add64(x.low, y.low, 0)
		return wide{x.high + y.high + carry, low, scale}.value(negative)
	}
	if x == y {
		return Value{Negative: mode == Down}
	}
	if x.high < y.high || x.high == y.high && x.low < y.low {
		x, y, negative = y, x, c.Negative
	}
	low, borrow := bits.Sub64(x.low, y.low, 0)
	return wide{x.high - y.high - borrow, low, scale}.value(negative)
}

// addSpecial adds two values of which at most one is a non-zero number.
func addSpecial(a, b Value, mode Mode) Value {
	switch {
	case a.Class > b.Class:
		return a
	case a.Class < b.Class, a.Negative == b.Negative:
		return b
	case a.Class == Zero:
		return Value{Negative: mode == Down}
	default:
		return invalid
	}
}

// Div is a ÷ b.
func Div(a, b Value) Value {
	negative := a.Negative != b.Negative
	switch {
	case a.Class == NaN, b.Class == NaN, a.Class == b.Class && a.Class != Finite:
		return invalid
	case a.Class > b.Class:
		return Value{Class: Infinite, Negative: negative}
	case a.Class < b.Class:
		return Value{Negative: negative}
	}
	quotient, remainder := bits.Div64(a.Significand>>1, 0, b.Significand)
	return Scaled(negative, quotient|min(remainder, 1), a.Exponent-b.Exponent-63)
}

// Sqrt is the square root of a.
func Sqrt(a Value) Value {
	switch {
	case a.Negative && a.Class != Zero:
		return invalid
	case a.Class != Finite:
		return a
	}
	// The radicand is high × 2^64 with an even scale, which gives a root of 60 or 61 bits.
	shift := 7 - a.Exponent&1
	high := a.Significand >> shift
	root := uint64(math.Sqrt(float64(high)) * (1 << 32))
	// One Newton step from a 53-bit estimate lands on the integer root or one above it.
	quotient, _ := bits.Div64(high, 0, root)
	root = (root + quotient) / 2
	squareHigh, squareLow := bits.Mul64(root, root)
	if squareHigh > high || squareHigh == high && squareLow > 0 {
		root--
	}
	if squareHigh != high || squareLow != 0 {
		root |= 1
	}
	return Scaled(false, root, (a.Exponent-127+shift)/2)
}
