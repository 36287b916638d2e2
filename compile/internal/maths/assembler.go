package maths

import (
	"fmt"
	"strconv"
	"strings"
)

// An assembler writes the body of an adapter. An operand is a type, a space and a value.
type assembler struct {
	text   strings.Builder
	values int
}

func (a *assembler) emit(format string, args ...any) string {
	a.values++
	fmt.Fprintf(&a.text, "  %%v%d = %s\n", a.values, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", a.values)
}

// widened is the type in which the library takes an element.
func widened(element string) string {
	switch {
	case element == "double":
		return element
	case strings.HasPrefix(element, "i"):
		return "i32"
	}
	return "float"
}

// convert gives an operand's value in another type of its kind.
func (a *assembler) convert(operand, to string) string {
	from, value, _ := strings.Cut(operand, " ")
	fromBits, _ := strconv.Atoi(strings.TrimPrefix(from, "i"))
	toBits, _ := strconv.Atoi(strings.TrimPrefix(to, "i"))
	opcode := "fptrunc"
	switch {
	case from == to:
		return value
	case fromBits < toBits:
		opcode = "sext"
	case fromBits > toBits:
		opcode = "trunc"
	case to == "float":
		opcode = "fpext"
	}
	return a.emit("%s %s to %s", opcode, operand, to)
}

// lane is one lane of an argument, as an operand for the library.
func (a *assembler) lane(typ, value string, lane int) string {
	lanes, element := shape(typ)
	if lanes > 0 {
		value = a.emit("extractelement %s %s, i32 %d", typ, value, lane)
	}
	return widened(element) + " " + a.convert(element+" "+value, widened(element))
}

func (a *assembler) setLane(typ, vector string, lane int, operand string) string {
	lanes, element := shape(typ)
	value := a.convert(operand, element)
	if lanes == 0 {
		return value
	}
	return a.emit("insertelement %s %s, %s %s, i32 %d", typ, vector, element, value, lane)
}

// call calls the library, and returns its results as operands.
func (a *assembler) call(c Call, wide string, args []string) (results []string) {
	pointers := make([]string, outputs[operation(c.Call)])
	for i := range pointers {
		pointers[i] = a.emit("alloca %s", wide)
		args = append(args, "ptr "+pointers[i])
	}
	call := fmt.Sprintf("@%s(%s)", c.Function, strings.Join(args, ", "))
	switch {
	case len(pointers) == 2:
		fmt.Fprintf(&a.text, "  call void %s\n", call)
	case strings.HasPrefix(c.Function, prefix+"ll"):
		results = append(results, "i64 "+a.emit("call i64 %s", call))
	default:
		results = append(results, wide+" "+a.emit("call %s %s", wide, call))
	}
	for _, pointer := range pointers {
		results = append(results, wide+" "+a.emit("load %s, ptr %s", wide, pointer))
	}
	return results
}
