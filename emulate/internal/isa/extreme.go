package isa

import (
	"ptxplay/internal/base/softfloat"
)

var extremeFamilies = []*family{{
	summary:  "The smaller or larger of two floats, or of three f32. -0 is below +0, and a number wins over a NaN.",
	caveat:   "The three-input form needs sm_100 and PTX 8.8, and follows the specification only.",
	fidelity: Hardware, build: buildFloatExtreme,
	terms: map[string]string{
		"NaN": "give NaN if any input is one", "abs": "compare magnitudes", "xorsign": "give the result the exclusive or of the inputs' signs",
	},
	forms: []string{
		"min|max {ftz} {NaN@80/7.0} {xorsign@86/7.2} {abs} :f32", "min|max :f64",
		"min|max {ftz} {NaN} {xorsign@86/7.2} {abs} :f16|f16x2 @80/7.0", "min|max {NaN} {xorsign@86/7.2} {abs} :bf16|bf16x2 @80/7.0",
	},
}}

// ordinal maps floats that are not NaN to integers in the same order, with -0 below +0.
func ordinal(format *softfloat.Format, bits uint64) int64 {
	if bits&format.SignBit() != 0 {
		return ^int64(format.Magnitude(bits))
	}
	return int64(bits)
}

func floatExtreme(format *softfloat.Format, largest, spreadsNaN bool) scalar {
	return func(a, b, _, _ uint64) uint64 {
		switch aIsNaN, bIsNaN := format.IsNaN(a), format.IsNaN(b); {
		case aIsNaN && bIsNaN && format == softfloat.F64:
			return b | quietBit64
		case aIsNaN && bIsNaN, spreadsNaN && (aIsNaN || bIsNaN):
			return format.NaN()
		case aIsNaN, !bIsNaN && ordinal(format, a) < ordinal(format, b) == largest:
			return b
		default:
			return a
		}
	}
}

// extremeOperand applies .ftz and .abs.
func (in *instruction) extremeOperand(format *softfloat.Format) func(uint64) uint64 {
	flush := in.flusher(format)
	if in.has("abs") {
		return func(bits uint64) uint64 { return format.Magnitude(flush(bits)) }
	}
	return flush
}

func buildFloatExtreme(in *instruction) {
	t := in.types[0]
	format := t.Float()
	extreme, prepare := floatExtreme(format, in.is("max"), in.has("NaN")), in.extremeOperand(format)
	if t == "f32" && in.Remaining() == 4 {
		in.Needs(since("100/8.8"))
		if in.has("xorsign") {
			in.Fail("%s of three inputs does not take .xorsign", in.Syntax.Opcode)
		}
		in.compute(func(a, b, c, _ uint64) uint64 {
			return extreme(extreme(prepare(a), prepare(b), 0, 0), prepare(c), 0, 0)
		}, t, t, t, t)
		return
	}
	if in.has("xorsign") != in.has("abs") {
		in.Fail("%s of two inputs takes .xorsign and .abs only together", in.Syntax.Opcode)
	}
	signs := format.SignBit() * bit(in.has("xorsign"))
	in.compute(elementwise(t, func(a, b, _, _ uint64) uint64 {
		result := extreme(prepare(a), prepare(b), 0, 0)
		if format.IsNaN(result) {
			return result
		}
		return result | (a^b)&signs
	}), t, t, t)
}
