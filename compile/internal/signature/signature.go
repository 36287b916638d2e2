// Package signature describes a module's functions as their source declares them.
package signature

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"ptxplay/compile/internal/llvmir"
)

// Signature is a defined function as its source declares it.
type Signature struct {
	// Name is the function's name in the PTX, SourceName the one that its author wrote.
	Name, SourceName string
	Line             int
	// Params has one entry for each PTX parameter, except the one that carries variadic arguments.
	Params []Parameter
	// Result is nil when nothing is returned.
	Result *Parameter
	// Launch is the first that host code makes of a kernel, or nil.
	Launch *Launch
	// File is the one that Line is in, and empty for the main source.
	File string
}

// Parameter is a parameter or a result.
type Parameter struct {
	// Name and SourceType are spelled as in the source, less IR's % sign.
	Name, SourceType string
	// Kind is "scalar", "buffer" (a pointer) or "bytes" (a struct or vector by value).
	Kind string
	// Type is the number type ("u32", "f16", ...) of a scalar or of a buffer's elements. It is empty for bytes.
	Type string
}

const (
	scalar = "scalar"
	buffer = "buffer"
	bytes  = "bytes"
	// anyElement is for a buffer whose elements are unknown or are not numbers.
	anyElement = "b32"
)

// OfIR describes the functions of final, the module that llc was given, in the terms of source.
func OfIR(source, final *llvmir.Module) []Signature {
	written := map[string]Signature{}
	for _, f := range source.Functions {
		written[f.Name.Name()] = ofFunction(f)
	}
	var signatures []Signature
	for _, f := range final.Functions {
		signature, original := ofFunction(f), written[f.Name.Name()]
		signature.Line = original.Line
		// The optimiser may change an internal function's parameters, and blurs what a pointer points to.
		if slices.EqualFunc(signature.Params, original.Params, func(a, b Parameter) bool { return a.SourceType == b.SourceType }) {
			signature.Params = original.Params
		}
		signatures = append(signatures, signature)
	}
	return signatures
}

var notInPTXName = regexp.MustCompile(`[^A-Za-z0-9_$]`)

// PTXName is the name that llc gives a function.
func PTXName(f llvmir.Function) string {
	if f.Prefix.Has("internal") || f.Prefix.Has("private") {
		return notInPTXName.ReplaceAllLiteralString(f.Name.Name(), "_$_")
	}
	return f.Name.Name()
}

// maxMangledLength and the output limit keep a name crafted to explode from doing so.
const maxMangledLength = 4096

// SourceName is a symbol as its author wrote it, with its namespaces and template arguments.
func SourceName(symbol string) string {
	if len(symbol) > maxMangledLength {
		return symbol
	}
	return demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(10))
}

func ofFunction(f llvmir.Function) Signature {
	s := Signature{Name: PTXName(f), SourceName: SourceName(f.Name.Name()), Line: f.Line()}
	elements := pointerElements(f)
	unnamed := 0
	for _, tokens := range f.Params {
		typ, rest := tokens.FirstType()
		if typ == nil {
			continue // the dots of a variadic function
		}
		param := ofType(typ, rest)
		param.Name = strconv.Itoa(unnamed)
		if last := rest.At(len(rest) - 1); last.Kind == llvmir.Local {
			param.Name = last.Name()
		}
		if number, err := strconv.Atoi(param.Name); err == nil {
			unnamed = number + 1
		}
		if element := elements[param.Name]; param.Kind == buffer && element != "" {
			param.Type = element
		}
		s.Params = append(s.Params, param)
	}
	if typ, _ := f.Prefix.FirstType(); typ != nil && typ.String() != "void" {
		s.Result = asResult(ofType(typ, f.Prefix))
		if width, untyped := strings.CutPrefix(s.Result.Type, "b"); untyped && width != "f16" && f.Prefix.Has("zeroext") {
			s.Result.Type = "u" + width
		}
	}
	return s
}

// asResult makes a returned pointer the address that it is.
func asResult(p Parameter) *Parameter {
	if p.Kind == buffer {
		p.Kind, p.Type = scalar, "b64"
	}
	return &p
}

func ofType(typ, attributes llvmir.Tokens) Parameter {
	p := Parameter{SourceType: typ.String(), Kind: bytes}
	switch number := numberType(p.SourceType); {
	case attributes.Has("byval"):
		byval := slices.IndexFunc(attributes, func(t llvmir.Token) bool { return t.Text == "byval" })
		p.SourceType += " " + attributes[byval:attributes.Skip(byval+1)].String()
	case typ[0].Text == "ptr" || typ[len(typ)-1].Text == "*":
		p.Kind, p.Type = buffer, anyElement
	case number != "":
		p.Kind, p.Type = scalar, number
		// An IR integer has a sign only where an attribute says how it is widened.
		if width, untyped := strings.CutPrefix(number, "b"); untyped && number != "bf16" && attributes.Has("signext") {
			p.Type = "s" + width
		}
	}
	return p
}

var floatTypes = map[string]string{"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}

// numberType is the narrowest number type that holds an IR type, or "".
func numberType(irType string) string {
	if digits, isInteger := strings.CutPrefix(irType, "i"); isInteger {
		bits, err := strconv.Atoi(digits)
		for width := 8; err == nil && width <= 64; width *= 2 {
			if bits <= width {
				return fmt.Sprint("b", width)
			}
		}
	}
	return floatTypes[irType]
}
