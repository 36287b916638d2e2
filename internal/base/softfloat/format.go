// Package softfloat does floating-point arithmetic in integers, so that every format and rounding mode gives the
// same bits on every processor. An operation yields an unrounded Value, and Format.Round is the only place that rounds.
package softfloat

import "math/bits"

// Specials says which non-finite values a format can encode.
type Specials uint8

// The encodings of non-finite values.
const (
	// IEEE reserves the top exponent for infinities and NaNs.
	IEEE Specials = iota
	// OneNaN has no infinity, and a NaN only where exponent and fraction are all ones.
	OneNaN
	// FiniteOnly spends every pattern on a number.
	FiniteOnly
)

// Format is a binary floating-point format with a sign bit and subnormals.
type Format struct {
	Name                       string
	ExponentBits, FractionBits int
	Specials                   Specials
}

// The formats of PTX. TF32 is given without the 13 zero bits that pad it to a register.
var (
	F64  = &Format{"f64", 11, 52, IEEE}
	F32  = &Format{"f32", 8, 23, IEEE}
	TF32 = &Format{"tf32", 8, 10, IEEE}
	F16  = &Format{"f16", 5, 10, IEEE}
	BF16 = &Format{"bf16", 8, 7, IEEE}
	E5M2 = &Format{"e5m2", 5, 2, IEEE}
	E4M3 = &Format{"e4m3", 4, 3, OneNaN}
	E3M2 = &Format{"e3m2", 3, 2, FiniteOnly}
	E2M3 = &Format{"e2m3", 2, 3, FiniteOnly}
	E2M1 = &Format{"e2m1", 2, 1, FiniteOnly}
)

// Bits is the format's width.
func (f *Format) Bits() int { return 1 + f.ExponentBits + f.FractionBits }

// SignBit is the mask of the sign.
func (f *Format) SignBit() uint64 { return 1 << (f.ExponentBits + f.FractionBits) }

// Bias is what the exponent field holds for 1.0.
func (f *Format) Bias() int { return 1<<(f.ExponentBits-1) - 1 }

// MinExponent is the exponent of the smallest normal number.
func (f *Format) MinExponent() int { return 1 - f.Bias() }

// One is the pattern of 1.0.
func (f *Format) One() uint64 { return uint64(f.Bias()) << f.FractionBits }

// NaN is the GPU's canonical NaN: every bit but the sign.
func (f *Format) NaN() uint64 { return f.SignBit() - 1 }

// Infinity is the pattern of +∞ in an IEEE format.
func (f *Format) Infinity() uint64 { return (1<<f.ExponentBits - 1) << f.FractionBits }

// Largest is the pattern of the largest finite number.
func (f *Format) Largest() uint64 {
	switch f.Specials {
	case IEEE:
		return f.Infinity() - 1
	case OneNaN:
		return f.NaN() - 1
	default:
		return f.NaN()
	}
}

// Magnitude clears the sign and anything above it.
func (f *Format) Magnitude(x uint64) uint64 { return x & (f.SignBit() - 1) }

// IsInfinite reports whether x is ±∞.
func (f *Format) IsInfinite(x uint64) bool {
	return f.Specials == IEEE && f.Magnitude(x) == f.Infinity()
}

// IsNaN reports whether x is a NaN.
func (f *Format) IsNaN(x uint64) bool { return f.Magnitude(x) > f.Largest() && !f.IsInfinite(x) }

// IsSubnormal reports whether x is below the normal range and not zero.
func (f *Format) IsSubnormal(x uint64) bool {
	return f.Magnitude(x) != 0 && f.Magnitude(x)>>f.FractionBits == 0
}

// Flush turns a subnormal into the zero of its sign.
func (f *Format) Flush(x uint64) uint64 {
	if f.IsSubnormal(x) {
		return x & f.SignBit()
	}
	return x
}

// Decode gives the exact value of a bit pattern.
func (f *Format) Decode(x uint64) Value {
	negative, magnitude := x&f.SignBit() != 0, f.Magnitude(x)
	if magnitude > f.Largest() {
		if f.IsInfinite(x) {
			return Value{Class: Infinite, Negative: negative}
		}
		return Value{Class: NaN, Negative: negative}
	}
	field, significand := int(magnitude>>f.FractionBits), magnitude&(1<<f.FractionBits-1)
	if field != 0 {
		significand |= 1 << f.FractionBits
	}
	return Scaled(negative, significand, max(field, 1)-f.Bias()-f.FractionBits)
}

// Class tells numbers from the other values.
type Class uint8

// The classes of a Value.
const (
	Zero Class = iota
	Finite
	Infinite
	NaN
)

// Value is a result before rounding. A Finite one is Significand × 2^(Exponent-63) with the top bit set.
// Where 64 bits cannot hold it, the lowest bit is forced to one, which is all that rounding to 62 bits or fewer needs.
type Value struct {
	Significand uint64
	Exponent    int
	Class       Class
	Negative    bool
}

// Scaled is ±magnitude × 2^scale.
func Scaled(negative bool, magnitude uint64, scale int) Value {
	if magnitude == 0 {
		return Value{Negative: negative}
	}
	shift := bits.LeadingZeros64(magnitude)
	return Value{Significand: magnitude << shift, Exponent: scale + 63 - shift, Class: Finite, Negative: negative}
}

// Negated flips the sign.
func (v Value) Negated() Value {
	v.Negative = !v.Negative
	return v
}
