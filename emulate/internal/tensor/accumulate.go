package tensor

import (
	"ptxplay/internal/base/number"
	"ptxplay/internal/base/softfloat"
)

const (
	// keptBits is the number of fraction bits that survive when Hopper aligns the terms of a sum.
	keptBits = 25
	// factorBits is the most fraction bits that a factor has.
	factorBits = 10
	// Exponents so far out that they mark a term as zero, or as infinite or NaN, whatever the other factor is.
	zeroExponent    = -1 << 10
	specialExponent = 1 << 12
)

// term is a float as the adder sees it. A subnormal is not normalised.
type term struct {
	magnitude uint32
	exponent  int16
	// sign is 0 or -1.
	sign  int8
	class softfloat.Class
}

// termOf decodes an IEEE float, with a number of bits after the magnitude's point.
func termOf(f *softfloat.Format, bits uint64, fractionBits int) term {
	t := term{sign: -int8(bits >> (f.Bits() - 1)), class: softfloat.Finite}
	switch magnitude := f.Magnitude(bits); {
	case magnitude == 0:
		t.class, t.exponent = softfloat.Zero, zeroExponent
	case magnitude >= f.Infinity():
		t.class, t.exponent = f.Decode(bits).Class, specialExponent
	default:
		field := max(magnitude>>f.FractionBits, 1)
		t.magnitude = uint32(magnitude-(field-1)<<f.FractionBits) << (fractionBits - f.FractionBits)
		t.exponent = int16(int(field) - f.Bias())
	}
	return t
}

// standIn is a value with the term's class and sign.
func (t term) standIn() softfloat.Value {
	v := softfloat.One
	v.Class, v.Negative = t.class, t.sign != 0
	return v
}

func factorDecoder(t number.Type) func(bits uint64) term {
	switch f := t.Float(); {
	case f == softfloat.TF32:
		return func(bits uint64) term { return termOf(f, bits>>number.TF32Padding, factorBits) }
	case f.Bits() == 8:
		return func(bits uint64) term {
			return termOf(softfloat.F16, softfloat.F16.Round(f.Decode(bits), softfloat.NearestEven), factorBits)
		}
	default:
		return func(bits uint64) term { return termOf(f, bits, factorBits) }
	}
}

// adder is a tensor core's dot product into one format.
type adder struct {
	format *softfloat.Format
	mode   softfloat.Mode
	// floor is the lowest exponent that terms are aligned to.
	floor int
}

var adders = map[*softfloat.Format]*adder{
	softfloat.F32: {softfloat.F32, softfloat.TowardZero, -133},
	softfloat.F16: {softfloat.F16, softfloat.NearestEven, -21},
}

// dot aligns the exact products and c to the largest exponent among them, cuts each toward zero, and rounds their sum once.
func (a *adder) dot(row, column []term, bits uint64) uint64 {
	c := termOf(a.format, bits, keptBits)
	column = column[:len(row)]
	top := max(a.floor, int(c.exponent))
	for k := range row {
		top = max(top, int(row[k].exponent+column[k].exponent))
	}
	if top >= specialExponent+zeroExponent {
		return a.special(row, column, c)
	}
	sum := aligned(c.magnitude, top-int(c.exponent), c.sign)
	for k := range row {
		x, y := &row[k], &column[k]
		sum += aligned(x.magnitude*y.magnitude<<(keptBits-2*factorBits), top-int(x.exponent+y.exponent), x.sign^y.sign)
	}
	return a.round(softfloat.Scaled(sum < 0, uint64(max(sum, -sum)), top-keptBits))
}

func aligned(magnitude uint32, shift int, sign int8) int64 {
	return (int64(magnitude>>uint(shift)) ^ int64(sign)) - int64(sign)
}

func (a *adder) round(sum softfloat.Value) uint64 {
	if sum.Class == softfloat.Finite && sum.Exponent > a.format.Bias() {
		// No recording shows an overflow. An infinity is taken, as the largest finite number would hide it.
		sum.Class = softfloat.Infinite
	}
	if bits := a.format.Round(sum, a.mode); a.format.Magnitude(bits) != 0 {
		return bits
	}
	return 0
}

// special is the sum of terms of which one is infinite or NaN.
func (a *adder) special(row, column []term, c term) uint64 {
	sum := c.standIn()
	for k := range row {
		sum = softfloat.FMA(row[k].standIn(), column[k].standIn(), sum, a.mode)
	}
	return a.format.Round(sum, a.mode)
}

// Floats multiplies f16, bf16 or tf32 matrices, in passes of some products each. Mixed accumulators are summed in f32.
func (s Shape) Floats(factors number.Type, c, d *softfloat.Format, pass int) Multiply {
	decode, adder := factorDecoder(factors), adders[d]
	if c != d {
		adder = adders[softfloat.F32]
	}
	return multiply(s, decode, decode, func(row, column []term, sum uint64) uint64 {
		sum = convert(sum, c, adder.format)
		for k := 0; k < len(row); k += pass {
			sum = adder.dot(row[k:k+pass], column[k:], sum)
		}
		return convert(sum, adder.format, d)
	})
}

func convert(bits uint64, from, to *softfloat.Format) uint64 {
	if from == to {
		return bits
	}
	return to.Round(from.Decode(bits), softfloat.NearestEven)
}

// Bytes multiplies 8-bit floats as Hopper's mma does. They are widened to f16 and summed from zero in two passes,
// over the low and then the high half of each register, and an ordinary addition brings in C.
func (s Shape) Bytes(a, b number.Type, result *softfloat.Format) Multiply {
	adder := adders[result]
	return multiply(s, factorDecoder(a), factorDecoder(b), func(row, column []term, c uint64) uint64 {
		var sum uint64
		var x, y [16]term
		half := len(row) / 2
		for pass := range 2 {
			for i := range half {
				k := i/2*4 + pass*2 + i%2
				x[i], y[i] = row[k], column[k]
			}
			sum = adder.dot(x[:half], y[:half], sum)
		}
		return result.Round(softfloat.Add(result.Decode(sum), result.Decode(c), softfloat.NearestEven), softfloat.NearestEven)
	})
}
