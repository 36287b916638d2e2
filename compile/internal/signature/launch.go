package signature

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ptxplay/compile/internal/llvmir"
	"ptxplay/internal/base/number"
)

// Launch is what constants tell of a kernel's launch in host code.
type Launch struct {
	// File is empty for the main source.
	File string
	Line int
	// Grid and Block are zeros where they are unknown, and SharedBytes is then -1.
	Grid, Block [3]int
	SharedBytes int
	// Arguments has one for each parameter, or none.
	Arguments []Argument
}

// Argument is a number's Value, or the Bytes that were allocated for a pointer. It has neither if it is unknown.
type Argument struct {
	Value string
	Bytes int
	// Zeroed is set where cudaMemset has cleared the bytes.
	Zeroed bool
	// Offset is the bytes from the allocation's start to where the pointer points.
	Offset int
	// Into is an earlier argument, counted from 1, that points into the same allocation, or 0.
	Into int
}

// Launches reads the IR of a probe of host code. It gives each kernel its first launch, and those in main come first.
func Launches(probe *llvmir.Module, kernels []Signature) {
	byName := map[string]*Signature{}
	for i := range kernels {
		byName[kernels[i].Name] = &kernels[i]
	}
	for _, inMain := range []bool{true, false} {
		for _, f := range probe.Functions {
			if inMain == (SourceName(f.Name.Name()) == "_main") {
				readLaunches(f, byName)
			}
		}
	}
}

func readLaunches(f llvmir.Function, kernels map[string]*Signature) {
	buffers, pointers := map[string]Argument{}, map[string]pointer{}
	var pending *Launch
	for _, instruction := range f.Instructions {
		call, isCall := instruction.AsCall()
		if !isCall {
			notePointer(pointers, instruction)
			continue
		}
		switch name := call.Callee.Name(); {
		case name == "_allocated" && len(call.Args) == 1:
			result := instruction.Result().Text
			buffers[result], pointers[result] = Argument{Bytes: max(count(call.Args[0]), 0)}, pointer{allocation: result}
		case name == "_filled" && len(call.Args) == 3:
			buffer := buffers[call.Args[0].Value.String()]
			buffer.Zeroed = count(call.Args[1]) == 0 && count(call.Args[2]) == buffer.Bytes && buffer.Bytes > 0
			buffers[call.Args[0].Value.String()] = buffer
		case name == "_launched" && len(call.Args) == 8:
			args := call.Args
			pending = &Launch{Line: count(args[0]), Grid: extents(args[1:4]), Block: extents(args[4:7]), SharedBytes: count(args[7])}
		case pending != nil && kernels[name] != nil:
			pending.Arguments = arguments(call.Args, kernels[name].Params, buffers, pointers)
			kernels[name].Launch, pending = cmp.Or(kernels[name].Launch, pending), nil
		}
	}
}

// A pointer is some bytes from the start of an allocation, which has the name of its value.
type pointer struct {
	allocation string
	offset     int
}

// notePointer follows "getelementptr i8, ptr %base, i64 4", which is how the optimiser spells every constant offset.
func notePointer(pointers map[string]pointer, instruction llvmir.Tokens) {
	const operandTokens = 7
	operation := instruction.Operation()
	if operation.At(0).Text != "getelementptr" || len(operation) <= operandTokens {
		return
	}
	operands := operation[len(operation)-operandTokens:]
	base, isKnown := pointers[operands[3].Text]
	if offset, err := strconv.Atoi(operands[6].Text); err == nil && isKnown && operands[0].Text == "i8" {
		pointers[instruction.Result().Text] = pointer{base.allocation, base.offset + offset}
	}
}

// count is a constant of zero or more, or else -1.
func count(operand llvmir.Operand) int {
	if n, err := strconv.Atoi(operand.Value.String()); err == nil && n >= 0 {
		return n
	}
	return -1
}

func extents(operands []llvmir.Operand) [3]int {
	if known := [3]int{count(operands[0]), count(operands[1]), count(operands[2])}; slices.Min(known[:]) > 0 {
		return known
	}
	return [3]int{}
}

func arguments(operands []llvmir.Operand, params []Parameter, buffers map[string]Argument, pointers map[string]pointer) []Argument {
	if len(operands) != len(params) {
		return nil
	}
	list, firsts := make([]Argument, len(params)), map[string]int{}
	for i, operand := range operands {
		// An attribute such as nonnull may stand before a pointer's name.
		value, name := operand.Value.String(), operand.Value[len(operand.Value)-1].Text
		if params[i].Kind == scalar {
			list[i].Value = constant(number.Type(params[i].Type), value)
		} else if p, isAllocated := pointers[name]; isAllocated {
			list[i] = buffers[p.allocation]
			list[i].Offset, list[i].Into = p.offset, firsts[p.allocation]
			firsts[p.allocation] = cmp.Or(firsts[p.allocation], i+1)
			// The kernel may write to it.
			buffers[p.allocation] = Argument{Bytes: list[i].Bytes}
		}
	}
	return list
}

// constant spells a value of IR as an argument of a type, or gives "" if it is no constant.
func constant(t number.Type, value string) string {
	if t == "f32" || t == "f64" {
		float, err := strconv.ParseFloat(value, 64)
		if digits, isHex := strings.CutPrefix(value, "0x"); isHex {
			// IR gives a float as the bits of the double that equals it.
			var bits uint64
			bits, err = strconv.ParseUint(digits, 16, 64)
			float = math.Float64frombits(bits)
		}
		if err != nil {
			return ""
		}
		return strconv.FormatFloat(float, 'g', -1, t.Bits())
	}
	if truth := slices.Index([]string{"false", "true"}, value); truth >= 0 {
		return strconv.Itoa(truth)
	}
	whole, err := strconv.ParseInt(value, 10, 64)
	switch {
	case err != nil || t.IsFloat():
		return ""
	case t.Kind() == number.Unsigned:
		return strconv.FormatUint(uint64(whole)&t.Mask(), 10)
	}
	return value
}
