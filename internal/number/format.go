package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Hex is the bit pattern with all its leading zeros.
func Hex(t Type, bits uint64) string {
	return fmt.Sprintf("0x%0*x", (min(t.Bits(), 64)+3)/4, bits&t.Mask())
}

// Format is a decimal that reads back to the same bits, NaNs aside. A packed value lists its low element first.
func Format(t Type, bits uint64) string {
	bits &= t.Mask()
	if element := t.Element(); element != t {
		parts := make([]string, t.Count())
		for i := range parts {
			parts[i] = Format(element, bits>>(i*element.Bits()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	switch t.Kind() {
	case Predicate:
		return strconv.FormatBool(bits != 0)
	case Signed:
		return strconv.FormatInt(SignExtend(bits, t.Bits()), 10)
	case Float:
		// Narrow formats print as f32 does: their own shortest digits would show f16's 65504 as 65500.
		return formatFloat(t.Decode(bits).Float64(), max(t.Bits(), 32))
	default:
		return strconv.FormatUint(bits, 10)
	}
}

func formatFloat(x float64, bits int) string {
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	case magnitude >= 1e-5 && magnitude <= 1<<24, bits == 64 && magnitude >= 1 && magnitude <= 1<<53:
		// Beyond these bounds, positional digits would be padded with zeros that are not the number's.
		return strconv.FormatFloat(x, 'f', -1, bits)
	default:
		return strconv.FormatFloat(x, 'g', -1, bits)
	}
}
