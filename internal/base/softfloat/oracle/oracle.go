// Package oracle is the tests' second opinion on rounding. It works on exact fractions, and shares no arithmetic with softfloat.
package oracle

import (
	"math/big"

	"ptxplay/internal/base/softfloat"
)

func scaled(x *big.Rat, exponent int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(exponent, -exponent))))
	if exponent < 0 {
		return power.Quo(x, power)
	}
	return power.Mul(x, power)
}

// Exact is the value of a pattern, taking even the top exponent for a number.
func Exact(f *softfloat.Format, bits uint64) *big.Rat {
	field, fraction := int(f.Magnitude(bits)>>f.FractionBits), int64(bits%(1<<f.FractionBits))
	value := scaled(big.NewRat(fraction, 1), 1-f.Bias()-f.FractionBits)
	if field > 0 {
		value = scaled(big.NewRat(fraction+1<<f.FractionBits, 1), field-f.Bias()-f.FractionBits)
	}
	if bits&f.SignBit() != 0 {
		value.Neg(value)
	}
	return value
}

// Whole rounds to an integer.
func Whole(x *big.Rat, mode softfloat.Mode) *big.Int {
	floor, remainder := new(big.Int).DivMod(x.Num(), x.Denom(), new(big.Int))
	if remainder.Sign() == 0 {
		return floor
	}
	side := remainder.Lsh(remainder, 1).Cmp(x.Denom())
	up := map[softfloat.Mode]bool{
		softfloat.Up: true, softfloat.TowardZero: x.Sign() < 0,
		softfloat.NearestEven: side > 0 || side == 0 && floor.Bit(0) == 1, softfloat.NearestAway: side > 0 || side == 0 && x.Sign() > 0,
	}[mode]
	if up {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}

// Round is the pattern for a number. Zero gives +0, and a format with no infinity saturates.
func Round(f *softfloat.Format, x *big.Rat, mode softfloat.Mode) uint64 {
	if x.Sign() == 0 {
		return 0
	}
	exponent := new(big.Float).SetPrec(8).SetMode(big.ToZero).SetRat(x).MantExp(nil) - 1
	field := max(exponent+f.Bias(), 1)
	units := Whole(scaled(x, f.FractionBits+f.Bias()-field), mode)
	pattern := units.Abs(units).Add(units, new(big.Int).Lsh(big.NewInt(int64(field-1)), uint(f.FractionBits)))
	bits := pattern.Uint64()
	if !pattern.IsUint64() || bits > f.Largest() {
		bits = f.Largest()
		inward := mode == softfloat.TowardZero || mode == softfloat.Down && x.Sign() > 0 || mode == softfloat.Up && x.Sign() < 0
		if f.Specials == softfloat.IEEE && !inward {
			bits++
		}
	}
	if x.Sign() < 0 {
		bits |= f.SignBit()
	}
	return bits
}

// Sqrt is the square root if that is a fraction, and otherwise a number so close to it that it rounds the same.
func Sqrt(x *big.Rat) *big.Rat {
	const extraBits = 600
	radicand := scaled(x, 2*extraBits).Num()
	root := new(big.Int).Sqrt(radicand)
	result := new(big.Rat).SetInt(root)
	if root.Mul(root, root).Cmp(radicand) != 0 {
		result.Add(result, big.NewRat(1, 2))
	}
	return scaled(result, -extraBits)
}
