package spelling

import (
	"fmt"
	"strings"

	"ptxplay/compile/internal/keep"
	"ptxplay/compile/internal/llvmir"
)

// Type spells the intrinsic's type.
func (s Spelling) Type() string { return s.Result + " (" + strings.Join(s.Params, ", ") + ")" }

// Fits reports whether a call has the intrinsic's type.
func (s Spelling) Fits(call llvmir.Call) bool { return call.Type+" ("+call.Types()+")" == s.Type() }

// Translate replaces each call to an intrinsic of the set with its landed form.
func (set Set) Translate(m *llvmir.Module) *llvmir.Module {
	e := m.Edit()
	for _, f := range m.Functions {
		values := keep.ValuesOf(f)
		for _, call := range f.Calls() {
			if s, found := set[call.Callee.Name()]; found && s.Intrinsic == call.Callee.Name() && s.Fits(call) {
				s.translate(e, call, values)
			}
		}
	}
	return e.Done()
}

func (s Spelling) translate(e *llvmir.Editor, call llvmir.Call, values keep.Values) {
	callee := llvmir.Tokens{call.Callee}
	if s.landed == "" {
		e.Replace(callee, fmt.Sprintf(`asm %q, "=f,h,f"`, s.assembly()))
		return
	}
	e.Replace(callee, "@"+s.landed)
	for i, operand := range call.Args {
		negated := s.negatesLast && i == len(call.Args)-1
		if !negated && !isNarrow(operand.Type) {
			continue
		}
		// The back end matches fpext and fneg as it finds them, so they must not fold into a constant or each other.
		value := operand.Value.String()
		if !values.Varies(operand) || values.IsConverted(operand) {
			value = keep.Opaque(e, call.Instruction, operand.Type, value)
		}
		if negated {
			e.Replace(operand.Tokens, operand.Type+" "+e.Compute(call.Instruction, "negated", "fneg %s %s", operand.Type, value))
		} else {
			e.Replace(operand.Tokens, "float "+e.Compute(call.Instruction, "widened", "fpext %s %s to float", operand.Type, value))
		}
	}
}

var cTypes = map[string]string{"half": "__fp16", "bfloat": "__bf16", "float": "float", "double": "double"}

// Declaration declares the builtin, with more attributes, as a function that clang calls by the intrinsic's name.
// So the source stays as it was written, and Translate does the rest.
func (s Spelling) Declaration(attributes string) string {
	return fmt.Sprintf("__attribute__((const, nothrow%s)) %s %s(%s) __asm__(%q);\n",
		attributes, cTypes[s.Result], s.Builtin, s.builtinParams(), s.Intrinsic)
}

// BuiltinType spells the builtin's type.
func (s Spelling) BuiltinType() string { return cTypes[s.Result] + " (" + s.builtinParams() + ")" }

func (s Spelling) builtinParams() string {
	params := make([]string, len(s.Params))
	for i, typ := range s.Params {
		params[i] = cTypes[typ]
	}
	return strings.Join(params, ", ")
}
