package softfloat

import "math"

// Mode is a rounding direction.
type Mode uint8

// The rounding modes: PTX's .rn, .rz, .rm, .rp and .rna.
const (
	NearestEven Mode = iota
	TowardZero
	Down
	Up
	NearestAway
)

// shiftRounding drops the low bits of a magnitude and rounds what is left.
func shiftRounding(magnitude uint64, drop int, negative bool, mode Mode) uint64 {
	const half = 1 << 63
	kept, rest := uint64(0), uint64(1)
	if drop <= 64 {
		kept, rest = magnitude>>drop, magnitude<<(64-drop)
	}
	var away bool
	switch mode {
	case NearestEven:
		away = rest > half || rest == half && kept&1 == 1
	case NearestAway:
		away = rest >= half
	case Down, Up:
		away = rest != 0 && negative == (mode == Down)
	case TowardZero:
	}
	if away {
		kept++
	}
	return kept
}

// Round encodes v. A format with no infinity saturates, and one with no NaN gives its largest number for it.
func (f *Format) Round(v Value, mode Mode) uint64 {
	var sign uint64
	if v.Negative {
		sign = f.SignBit()
	}
	switch v.Class {
	case NaN:
		return f.NaN()
	case Zero:
		return sign
	case Infinite:
		return sign | f.overflow(v.Negative, NearestEven)
	case Finite:
	}
	if v.Exponent > f.Bias()+1 {
		return sign | f.overflow(v.Negative, mode)
	}
	exponent := max(v.Exponent, f.MinExponent())
	significand := shiftRounding(v.Significand, 63-f.FractionBits+exponent-v.Exponent, v.Negative, mode)
	// The leading one adds itself to the exponent field, so a carry out of the fraction needs no case of its own.
	magnitude := uint64(exponent-f.MinExponent())<<f.FractionBits + significand
	if magnitude > f.Largest() {
		return sign | f.overflow(v.Negative, mode)
	}
	return sign | magnitude
}

func (f *Format) overflow(negative bool, mode Mode) uint64 {
	if f.Specials != IEEE || mode == TowardZero || mode == Down && !negative || mode == Up && negative {
		return f.Largest()
	}
	return f.Infinity()
}

// RoundFlushing is Round under .ftz. The GPU judges a result subnormal after rounding it with an unbounded exponent.
func (f *Format) RoundFlushing(v Value, mode Mode) uint64 {
	if v.Class == Finite && v.Exponent < f.MinExponent() {
		carry := shiftRounding(v.Significand, 63-f.FractionBits, v.Negative, mode) >> (f.FractionBits + 1)
		if v.Exponent+int(carry) < f.MinExponent() {
			v.Class = Zero
		}
	}
	return f.Round(v, mode)
}

// Integral rounds to a whole number, keeping the sign of a zero.
func (v Value) Integral(mode Mode) Value {
	if v.Class != Finite || v.Exponent >= 63 {
		return v
	}
	return Scaled(v.Negative, shiftRounding(v.Significand, 63-v.Exponent, v.Negative, mode), 0)
}

// WholeMagnitude is |v| cut to an integer, or the largest one if it does not fit.
func (v Value) WholeMagnitude() uint64 {
	switch {
	case v.Class == Zero:
		return 0
	case v.Class != Finite || v.Exponent > 63:
		return math.MaxUint64
	default:
		return v.Significand >> (63 - v.Exponent)
	}
}

// Float64 is v to the nearest float64, which is exact for a decoded value of any format.
func (v Value) Float64() float64 { return math.Float64frombits(F64.Round(v, NearestEven)) }

// FromFloat64 is the exact value of x.
func FromFloat64(x float64) Value { return F64.Decode(math.Float64bits(x)) }
