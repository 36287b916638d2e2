package number

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"ptxplay/internal/base/softfloat"
)

// maxLength is above the exact decimal expansion of any f64.
const maxLength = 2000

// Parse reads one value. 0x… and 0b… give the bit pattern; a decimal is rounded once, to nearest even.
func Parse(t Type, text string) (uint64, error) {
	if len(text) > maxLength {
		return 0, fmt.Errorf("a number has at most %d characters", maxLength)
	}
	// Typeset pages spell the minus sign as U+2212.
	text = strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	lower := strings.ToLower(text)
	switch {
	case text == "":
		return 0, fmt.Errorf("the %s value is empty", t)
	case strings.HasPrefix(lower, "0x"), strings.HasPrefix(lower, "0b"):
		return parsePattern(t, text)
	case t.Count() != 1 || t == "tf32" || t == "ue8m0":
		return 0, fmt.Errorf("write a %s value as its bit pattern, 0x…", t)
	case t.IsFloat():
		return parseFloat(t, text)
	default:
		return parseInteger(t, text)
	}
}

func parsePattern(t Type, text string) (uint64, error) {
	bits, err := strconv.ParseUint(text, 0, min(t.Bits(), 64))
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s has more than the %d bits of %s", text, t.Bits(), t)
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a bit pattern; write hex digits after 0x, or binary digits after 0b", text)
	}
	return bits, nil
}

func parseInteger(t Type, text string) (uint64, error) {
	if truth := slices.Index([]string{"false", "true"}, strings.ToLower(text)); truth >= 0 {
		return uint64(truth), nil
	}
	if small, err := strconv.ParseUint(text, 10, max(min(t.Bits(), 64)-1, 1)); err == nil {
		return small, nil
	}
	base := 10
	if strings.HasPrefix(strings.ToLower(text), "-0x") {
		base = 0
	}
	value, ok := new(big.Int).SetString(text, base)
	if !ok {
		return 0, fmt.Errorf("%q is not an integer; write digits such as 42, or a bit pattern such as 0x2a", text)
	}
	lowest, highest := int64(0), t.Mask()
	if t.Kind() == Signed || t.Kind() == Untyped {
		lowest = ^int64(t.Mask() >> 1)
	}
	if t.Kind() == Signed {
		highest >>= 1
	}
	switch {
	case value.IsUint64() && value.Uint64() <= highest:
		return value.Uint64(), nil
	case value.Sign() < 0 && value.IsInt64() && value.Int64() >= lowest:
		return uint64(value.Int64()) & t.Mask(), nil
	default:
		return 0, fmt.Errorf("%s does not fit %s, which holds %d to %d", text, t, lowest, highest)
	}
}

func parseFloat(t Type, text string) (uint64, error) {
	nearest, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "xX") {
		return 0, fmt.Errorf("%q is not a number; write a decimal such as 1.5, -2e-3, inf or nan, or a bit pattern after 0x", text)
	}
	value := softfloat.FromFloat64(nearest)
	nudged := func(side int) uint64 {
		return t.Float().Round(softfloat.Scaled(value.Negative, value.Significand+uint64(side), value.Exponent-63), softfloat.NearestEven)
	}
	if value.Class == softfloat.Finite && nudged(-1) != nudged(1) {
		// The f64 is a tie that the decimal may not be, so note which side of it that lies on.
		if exact, ok := new(big.Rat).SetString(text); ok {
			rounded := new(big.Rat).SetFloat64(nearest)
			return nudged(exact.Abs(exact).Cmp(rounded.Abs(rounded))), nil
		}
	}
	return t.Float().Round(value, softfloat.NearestEven), nil
}
