package isa

import (
	"math"
	"strings"
	"sync"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/internal/base/number"
	"ptxplay/internal/base/ptx"
	"ptxplay/internal/base/softfloat"
)

// shortcut is a whole-warp kernel for an instruction, whose first two sources it may take the other way round.
type shortcut struct {
	operation lanes.Operation
	swapped   bool
}

// shortcuts holds the commonest spellings of the commonest instructions. Any other runs lane by lane, to the same result.
var shortcuts = sync.OnceValue(func() map[string]shortcut {
	const integers32, integers64 = " u32 s32", " u64 s64"
	all := map[string]shortcut{}
	for spellings, found := range map[string]shortcut{
		"mov pred b16 u16 s16 b32 f32 b64 f64" + integers32 + integers64: {operation: lanes.Copy},
		"cvt u32.u64 u64.u32":  {operation: lanes.Low32},
		"and pred b16 b32 b64": {operation: lanes.And}, "or pred b16 b32 b64": {operation: lanes.Or}, "xor pred b16 b32 b64": {operation: lanes.Xor},
		"add" + integers32: {operation: lanes.Add32}, "add" + integers64: {operation: lanes.Add64},
		"cvta global.u64 to.global.u64 shared.u64 local.u64": {operation: lanes.Add64},
		"sub" + integers32: {operation: lanes.Sub32}, "sub" + integers64: {operation: lanes.Sub64},
		"mul.lo" + integers32: {operation: lanes.Mul32}, "mad.lo" + integers32: {operation: lanes.MulAdd32},
		"mul.wide u32": {operation: lanes.MulWideUnsigned}, "mul.wide s32": {operation: lanes.MulWideSigned},
		"shl b32": {operation: lanes.ShiftLeft32}, "shl b64": {operation: lanes.ShiftLeft64},
		"shr b32 u32": {operation: lanes.ShiftRight32}, "shr b64 u64": {operation: lanes.ShiftRight64}, "shr s32": {operation: lanes.ShiftRightSigned32},
		"setp.eq b16 b32 b64" + integers32 + integers64: {operation: lanes.Equal}, "setp.ne b16 b32 b64" + integers32 + integers64: {operation: lanes.NotEqual},
		"setp.lt u32": {lanes.LessUnsigned, false}, "setp.gt u32": {lanes.LessUnsigned, true},
		"setp.ge u32": {lanes.NotLessUnsigned, false}, "setp.le u32": {lanes.NotLessUnsigned, true},
		"setp.lt s32": {lanes.LessSigned32, false}, "setp.gt s32": {lanes.LessSigned32, true},
		"setp.ge s32": {lanes.NotLessSigned32, false}, "setp.le s32": {lanes.NotLessSigned32, true},
		"setp.lt u64": {lanes.LessUnsigned64, false}, "setp.gt u64": {lanes.LessUnsigned64, true},
		"setp.ge u64": {lanes.NotLessUnsigned64, false}, "setp.le u64": {lanes.NotLessUnsigned64, true},
		"setp.lt s64": {lanes.LessSigned64, false}, "setp.gt s64": {lanes.LessSigned64, true},
		"setp.ge s64": {lanes.NotLessSigned64, false}, "setp.le s64": {lanes.NotLessSigned64, true},
		"min u32": {operation: lanes.MinUnsigned32}, "max u32": {operation: lanes.MaxUnsigned32},
		"min s32": {operation: lanes.MinSigned32}, "max s32": {operation: lanes.MaxSigned32},
		"not b32": {operation: lanes.Not32}, "neg s32": {operation: lanes.Negate32}, "cvt s64.s32": {operation: lanes.SignExtend32},
		"mul.lo" + integers64: {operation: lanes.Mul64}, "mad.lo" + integers64: {operation: lanes.MulAdd64}, "mul.hi u32": {operation: lanes.MulHighUnsigned32},
		"selp b16 b32 f32 b64 f64" + integers32 + integers64: {operation: lanes.Select},
		"add f32 rn.f32": {operation: lanes.AddFloat32}, "sub f32 rn.f32": {operation: lanes.SubFloat32}, "mul f32 rn.f32": {operation: lanes.MulFloat32},
		"fma rn.f32": {operation: lanes.FusedFloat32}, "div rn.f32": {operation: lanes.DivFloat32},
		"cvt rn.f32.s32": {operation: lanes.Signed32ToFloat32}, "cvt rn.f32.u32": {operation: lanes.Unsigned32ToFloat32},
		"setp.lt f32": {lanes.LessFloat32, false}, "setp.gt f32": {lanes.LessFloat32, true},
		"setp.geu f32": {lanes.NotLessFloat32, false}, "setp.leu f32": {lanes.NotLessFloat32, true},
		"setp.le f32": {lanes.AtMostFloat32, false}, "setp.ge f32": {lanes.AtMostFloat32, true},
		"setp.gtu f32": {lanes.NotAtMostFloat32, false}, "setp.ltu f32": {lanes.NotAtMostFloat32, true},
	} {
		words := strings.Fields(spellings)
		for _, tail := range words[1:] {
			all[words[0]+"."+tail] = found
		}
	}
	return all
})

// takeShortcut gives a valid instruction its kernel, if it has one.
func (in *instruction) takeShortcut() {
	op := in.Op
	found, ok := shortcuts()[op.Name]
	if !ok || in.Remaining() != 0 || len(op.Reads) == 0 || len(op.Writes) == 0 {
		return
	}
	for i := range in.Syntax.Operands {
		// Packing, unpacking and a second predicate are more than a kernel does.
		if operand := &in.Syntax.Operands[i]; operand.Kind == ptx.Pair || len(in.Elements(operand)) != 1 {
			return
		}
	}
	sources := in.sourceSlots()
	if found.swapped {
		sources[0], sources[1] = sources[1], sources[0]
	}
	op.Kernel, op.D, op.A, op.B, op.C = found.operation.Kernel(), op.Writes[0].Slot, sources[0], sources[1], sources[2]
}

// The processor's own arithmetic is IEEE's in .rn.
var nativeOperations = map[string]func(a, b, c float64) float64{
	"add": func(a, b, _ float64) float64 { return a + b }, "sub": func(a, b, _ float64) float64 { return a - b },
	"mul": func(a, b, _ float64) float64 { return a * b }, "div": func(a, b, _ float64) float64 { return a / b },
	"sqrt": func(a, _, _ float64) float64 { return math.Sqrt(a) }, "rcp": func(a, _, _ float64) float64 { return 1 / a },
	"fma": func(a, b, c float64) float64 { return math.FMA(a, b, c) }, //nolint:gocritic // As a value, math.FMA is the version in software.
}

// native speeds up an operation on one type where the processor gives the same bits. NaNs are left to exact.
func native(opcode string, rounding Rounding, t number.Type, exact scalar) scalar {
	f := nativeOperations[opcode]
	switch {
	case f == nil || rounding != Rounding{Format: t.Float(), Mode: softfloat.NearestEven}:
		return exact
	case t == "f64":
		return func(a, b, c, _ uint64) uint64 {
			if result := f(math.Float64frombits(a), math.Float64frombits(b), math.Float64frombits(c)); !math.IsNaN(result) {
				return math.Float64bits(result)
			}
			return exact(a, b, c, 0)
		}
	case t == "f32" && opcode != "fma":
		// With more than twice the precision, rounding twice gives what rounding once does, except in an fma.
		return func(a, b, _, _ uint64) uint64 {
			if result := f(float64(math.Float32frombits(uint32(a))), float64(math.Float32frombits(uint32(b))), 0); !math.IsNaN(result) {
				return uint64(math.Float32bits(float32(result)))
			}
			return exact(a, b, 0, 0)
		}
	default:
		return exact
	}
}
