package explain

import (
	"fmt"
	"math/big"
	"strings"

	"ptxplay/internal/base/softfloat"
)

// shownDigits is enough to show what an f64 product loses.
const shownDigits = 48

func power(base, exponent int) *big.Rat {
	magnitude := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(max(exponent, -exponent))), nil))
	if exponent < 0 {
		return magnitude.Inv(magnitude)
	}
	return magnitude
}

// fraction is the value of a number. An infinity, which only a divisor can be here, counts as zero.
func fraction(v softfloat.Value) *big.Rat {
	value := new(big.Rat)
	if v.Class == softfloat.Finite {
		value.Mul(value.SetUint64(v.Significand), power(2, v.Exponent-63))
	}
	if v.Negative {
		value.Neg(value)
	}
	return value
}

// exactly computes an operation whose result is finite and not zero.
func exactly(operation string, operands [3]softfloat.Value) *big.Rat {
	a, b, c := fraction(operands[0]), fraction(operands[1]), fraction(operands[2])
	switch operation {
	case "add":
		return a.Add(a, b)
	case "sub":
		return a.Sub(a, b)
	case "mul":
		return a.Mul(a, b)
	case "fma", "mad":
		return a.Add(a.Mul(a, b), c)
	case "div":
		return a.Quo(a, b)
	case "rcp":
		return a.Inv(a)
	case "sqrt":
		root, _ := new(big.Float).SetPrec(512).Sqrt(new(big.Float).SetRat(a)).Rat(nil)
		return root
	default:
		return a
	}
}

// decimal spells a number that is not zero, and ends in … where digits follow.
func decimal(x *big.Rat) string {
	magnitude := new(big.Rat).Abs(x)
	shift := shownDigits + 1 - len(magnitude.Num().String()) + len(magnitude.Denom().String())
	magnitude.Mul(magnitude, power(10, shift))
	digits := new(big.Int).Quo(magnitude.Num(), magnitude.Denom()).String()
	point, cut := len(digits)-shift, "…"
	if magnitude.IsInt() && strings.Trim(digits[shownDigits:], "0") == "" {
		digits, cut = strings.TrimRight(digits, "0"), ""
	}
	digits, exponent := digits[:min(len(digits), shownDigits)], ""
	if point < -6 || point > 40 {
		point, exponent = 1, fmt.Sprintf("e%+03d", point-1)
	}
	if point <= 0 {
		digits, point = strings.Repeat("0", 1-point)+digits, 1
	}
	digits += strings.Repeat("0", max(point-len(digits), 0))
	text := strings.TrimSuffix(digits[:point]+"."+digits[point:], ".") + cut + exponent
	if x.Sign() < 0 {
		return "-" + text
	}
	return text
}
