package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A float is written without an exponent while that of its shortest digits is in this range.
const lowestPlainExponent, highestPlainExponent = -5, 15

// Hex is the bit pattern with all its leading zeros.
func Hex(t Type, bits uint64) string {
	return fmt.Sprintf("0x%0*x", (min(t.Bits(), 64)+3)/4, bits&t.Mask())
}

// Format is a decimal that reads back to the same bits, NaNs aside. A packed value lists its low element first.
// Plain bits, except bytes, read as signed: that is how LLVM writes its integers, which have no sign of their own.
func Format(t Type, bits uint64) string {
	bits &= t.Mask()
	if element := t.Element(); element != t {
		parts := make([]string, t.Count())
		for i := range parts {
			parts[i] = Format(element, bits>>(i*element.Bits()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	switch kind := t.Kind(); {
	case kind == Predicate:
		return strconv.FormatBool(bits != 0)
	case kind == Signed, t == "b16", t == "b32", t == "b64":
		return strconv.FormatInt(SignExtend(bits, t.Bits()), 10)
	case kind == Float:
		return formatFloat(t, bits)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

func formatFloat(t Type, bits uint64) string {
	x := t.Decode(bits).Float64()
	switch {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	scientific := strconv.FormatFloat(x, 'e', -1, precision(t))
	_, suffix, _ := strings.Cut(scientific, "e")
	if exponent, _ := strconv.Atoi(suffix); exponent < lowestPlainExponent || exponent > highestPlainExponent {
		return scientific
	}
	return FormatPlain(t, bits)
}

// FormatPlain writes a finite float without an exponent, whatever its size.
func FormatPlain(t Type, bits uint64) string {
	x := t.Decode(bits).Float64()
	if x == math.Trunc(x) {
		// The shortest digits would be padded with zeros that are not the number's.
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, precision(t))
}

// precision has narrow formats print as f32 does: their own shortest digits hide how coarse they are.
func precision(t Type) int { return max(t.Bits(), 32) }
