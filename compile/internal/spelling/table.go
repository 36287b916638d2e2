// Package spelling translates the names that intrinsics and builtins had in proposals to what landed in LLVM.
package spelling

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxplay/internal/base/document"
)

// Spelling is a name from a proposal, and the way to say the same without it.
type Spelling struct {
	// Intrinsic is the name in IR. Builtin is the one in CUDA, if there was one.
	Intrinsic, Builtin string
	// Result and Params are IR types.
	Result string
	Params []string
	// Instruction is the PTX instruction that it stands for.
	Instruction string
	// Needs is the oldest target that has the instruction, where the landed form would compile to another on older ones.
	Needs document.Target

	// landed is the intrinsic to call, with 16-bit operands widened. Empty means that only inline assembly will do.
	landed string
	// negatesLast makes an addition a subtraction. IEEE 754 defines a - b as a + (-b), so zeros keep their signs.
	negatesLast bool
	// directX marks an intrinsic of another target.
	directX bool
}

// All is every spelling.
var All = slices.Concat(mixedPrecision(), subtractions(), extensions(), []Spelling{{
	Intrinsic: "llvm.dx.sin.f32", Builtin: "__builtin_dx_sin_f32", Result: "float", Params: []string{"float"},
	Instruction: "sin.approx.f32", landed: "llvm.nvvm.sin.approx.f", directX: true,
}})

var roundings = []string{"rn", "rz", "rm", "rp"}

func mixedPrecision() []Spelling {
	var list []Spelling
	for _, narrow := range []struct{ suffix, typ string }{{"f16", "half"}, {"bf16", "bfloat"}} {
		for _, op := range []string{"add", "sub", "fma"} {
			params, modes, landedOp := []string{narrow.typ, "float"}, append([]string{""}, roundings...), "add"
			if op == "fma" {
				params, modes, landedOp = []string{narrow.typ, narrow.typ, "float"}, roundings, "fma"
			}
			for _, mode := range modes {
				for _, sat := range []string{"", "sat"} {
					s := Spelling{
						Intrinsic:   join(".", "llvm.nvvm", op, "mixed", mode, sat, "f32", narrow.suffix),
						Builtin:     join("_", "__nvvm", op, "mixed", mode, sat, narrow.suffix, "f32"),
						Instruction: join(".", op, mode, sat, "f32", narrow.suffix),
						Result:      "float", Params: params, Needs: document.Target{SM: "sm_100", PTX: "8.6"},
					}
					if mode != "" {
						s.landed, s.negatesLast = join(".", "llvm.nvvm", landedOp, mode, sat, "f"), op == "sub"
					}
					list = append(list, s)
				}
			}
		}
	}
	return list
}

func subtractions() []Spelling {
	var list []Spelling
	for _, mode := range roundings {
		for _, form := range []struct{ ftz, sat, letter, typ, ptx string }{
			{"", "", "f", "float", "f32"}, {"ftz", "", "f", "float", "f32"}, {"", "sat", "f", "float", "f32"},
			{"ftz", "sat", "f", "float", "f32"}, {"", "", "d", "double", "f64"},
		} {
			list = append(list, Spelling{
				Intrinsic:   join(".", "llvm.nvvm.sub", mode, form.ftz, form.sat, form.letter),
				Builtin:     join("_", "__nvvm_sub", mode, form.ftz, form.sat, form.letter),
				Instruction: join(".", "sub", mode, form.sat, form.ftz, form.ptx),
				Result:      form.typ, Params: []string{form.typ, form.typ},
				landed: join(".", "llvm.nvvm.add", mode, form.ftz, form.sat, form.letter), negatesLast: true,
			})
		}
	}
	return list
}

func extensions() []Spelling {
	var list []Spelling
	for _, form := range []struct{ op, ptx string }{{"sext", "s32"}, {"zext", "u32"}} {
		for _, mode := range []string{"clamp", "wrap"} {
			list = append(list, Spelling{
				Intrinsic: join(".", "llvm.nvvm", form.op, "inreg", mode), Instruction: join(".", "szext", mode, form.ptx),
				Result: "i32", Params: []string{"i32", "i32"}, landed: join(".", "llvm.nvvm", form.op, mode),
			})
		}
	}
	return list
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Set holds spellings by their intrinsic's or their builtin's name.
type Set map[string]Spelling

// Known is every spelling under each of its names.
var Known = func() Set {
	set := Set{}
	for _, s := range All {
		set[s.Intrinsic] = s
		if s.Builtin != "" {
			set[s.Builtin] = s
		}
	}
	return set
}()

// Intrinsics are the spellings' names in IR.
func Intrinsics() []string { return namesStarting("llvm.") }

// Builtins are their names in CUDA and HLSL.
func Builtins() []string { return namesStarting("__") }

func namesStarting(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(Known)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

func isNarrow(typ string) bool { return typ == "half" || typ == "bfloat" }

// Landed shows the landed form of the name, which is the spelling's intrinsic or its builtin.
func (s Spelling) Landed(name string) string {
	if s.landed == "" {
		return fmt.Sprintf("the inline assembly %q", s.assembly())
	}
	callee, widen, negate := s.landed, "fpext ", "fneg "
	if name == s.Builtin {
		callee, widen, negate = "__"+strings.ReplaceAll(strings.TrimPrefix(s.landed, "llvm."), ".", "_"), "(float)", "-"
	}
	operands := make([]string, len(s.Params))
	for i, typ := range s.Params {
		operands[i] = string(rune('a' + i))
		if isNarrow(typ) {
			operands[i] = widen + operands[i]
		} else if s.negatesLast && i == len(s.Params)-1 {
			operands[i] = negate + operands[i]
		}
	}
	return callee + "(" + strings.Join(operands, ", ") + ")"
}

func (s Spelling) assembly() string { return s.Instruction + " $0, $1, $2;" }

// Note tells what became of the name under an LLVM of some version.
func (s Spelling) Note(name, version string) string {
	if s.directX {
		return fmt.Sprintf("%s is a DirectX intrinsic; it was retargeted to NVPTX as %s", name, s.Landed(s.Intrinsic))
	}
	return fmt.Sprintf("%s is a proposal's spelling, which LLVM %s does not have; it was compiled as %s", name, version, s.Landed(name))
}
