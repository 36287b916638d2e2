package keep

import (
	"regexp"
	"slices"
	"strconv"

	"ptxplay/compile/internal/llvmir"
)

// Values is what a function's text tells of its values.
type Values struct {
	definitions map[string]llvmir.Tokens
	// settled holds the values that the back end may work out, as it does from constants and through the stack.
	settled map[string]bool
}

// ValuesOf reads a function.
func ValuesOf(f llvmir.Function) Values {
	v := Values{definitions: map[string]llvmir.Tokens{}, settled: map[string]bool{}}
	for _, instruction := range f.Instructions {
		result, operation := instruction.Result().Text, instruction.Operation()
		if result == "" {
			continue
		}
		v.definitions[result] = instruction
		opcode := operation.At(0).Text
		varies := slices.ContainsFunc(operation, func(t llvmir.Token) bool { return t.Kind == llvmir.Local && !v.settled[t.Text] })
		v.settled[result] = opcode == "alloca" || opcode != "call" && !varies
	}
	return v
}

// Varies reports whether the back end cannot know an operand's value.
func (v Values) Varies(operand llvmir.Operand) bool {
	value := operand.Value[0]
	return value.Kind == llvmir.Local && !v.settled[value.Text]
}

// IsConverted reports whether an operand comes from an fneg or an fpext.
func (v Values) IsConverted(operand llvmir.Operand) bool {
	opcode := v.definitions[operand.Value[0].Text].Operation().At(0).Text
	return opcode == "fneg" || opcode == "fpext"
}

var fences = map[string]string{"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}

var vectorType = regexp.MustCompile(`^< ?(\d{1,2}) x (\w+) ?>$`)

// Opaque returns a value equal to the given one that LLVM cannot see through. It costs a mov or two.
// A value of a type that no register holds comes back as it is.
func Opaque(e *llvmir.Editor, before llvmir.Tokens, typ, value string) string {
	compute := func(format string, args ...any) string { return e.Compute(before, "kept", format, args...) }
	switch vector := vectorType.FindStringSubmatch(typ); {
	case fences[typ] != "":
		return compute("call %s @llvm.arithmetic.fence.%s(%[1]s %[3]s)", typ, fences[typ], value)
	case typ == "i16" || typ == "i32" || typ == "i64":
		return compute("call %s @llvm.nvvm.move.%[1]s(%[1]s %s)", typ, value)
	case typ == "i8":
		return compute("trunc i16 %s to i8", Opaque(e, before, "i16", compute("zext i8 %s to i16", value)))
	case vector != nil:
		lanes, _ := strconv.Atoi(vector[1])
		whole := "poison"
		for i := range lanes {
			lane := Opaque(e, before, vector[2], compute("extractelement %s %s, i32 %d", typ, value, i))
			whole = compute("insertelement %s %s, %s %s, i32 %d", typ, whole, vector[2], lane, i)
		}
		return whole
	}
	return value
}
