// Package maths gives a module the device maths functions that it calls.
//
// clang extracts the functions from a bitcode library once, as text. Linking is then an edit that appends them, so
// the module keeps its lines and a later compile needs no process for it.
package maths

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ptxplay/compile/internal/llvmir"
)

//go:embed wrappers.h
var wrappers string

const (
	// prefix starts the names of libdevice's functions.
	prefix = "__nv_"
	// private starts every other name that linking adds.
	private = "__maths_"
)

// IsLinked reports whether a function's name is of the kind that linking adds.
func IsLinked(name string) bool {
	return strings.HasPrefix(name, prefix) || strings.HasPrefix(name, private)
}

// Unit is C that uses the named functions and no other. With wrap, it defines them in terms of libclc.
func Unit(names []string, wrap bool) string {
	var unit, roots strings.Builder
	if wrap {
		unit.WriteString(wrappers)
	}
	for i, name := range names {
		fmt.Fprintf(&unit, "void root%d(void) __asm__(%q);\n", i, name)
		fmt.Fprintf(&roots, "root%d, ", i)
	}
	return fmt.Sprintf("%svoid (*roots[])(void) = {%s};\n", &unit, &roots)
}

// Extract is some of a library's functions, with all that they need.
type Extract struct {
	text string
	// types holds the type of each function that was asked for and found, such as "float (float, i32)".
	types map[string]string
}

var (
	moduleLevel     = regexp.MustCompile(`(?m)^(;|source_filename|target |@roots |@llvm\.|declare |![a-z]).*\n`)
	stringAttribute = regexp.MustCompile(` "[\w-]+"(="[^"]*")?`)
	attributeGroup  = regexp.MustCompile(`(?m)^attributes .*`)
	numbered        = regexp.MustCompile(`[ {(][!#]\d+`)
)

// Read takes the IR that clang made of a Unit.
func Read(ir string, names []string) *Extract {
	// LLVM declares intrinsics by itself, and the target is that of the module which takes the functions.
	ir = attributeGroup.ReplaceAllStringFunc(moduleLevel.ReplaceAllString(ir, ""), func(group string) string {
		return stringAttribute.ReplaceAllString(group, "")
	})
	m := llvmir.Parse(ir)
	x := &Extract{types: map[string]string{}}
	e := m.Edit()
	for _, f := range m.Functions {
		if name := f.Name.Name(); slices.Contains(names, name) {
			x.types[name] = f.Type()
			// The definition may have lost the linkage of its wrapper to the declaration that asked for it.
			typ, rest := f.Prefix.FirstType()
			e.Replace(f.Prefix[:len(f.Prefix)-len(rest)-len(typ)], "define internal")
		}
	}
	for i, token := range m.Tokens {
		name := token.Name()
		isType := token.Kind == llvmir.Local && (strings.HasPrefix(name, "struct.") || strings.HasPrefix(name, "union."))
		if isType || token.Kind == llvmir.Global && x.types[name] == "" && !strings.HasPrefix(name, "llvm.") {
			e.Replace(m.Tokens[i:i+1], token.Text[:1]+private+strings.TrimLeft(name, "_."))
		}
	}
	x.text = e.Done().Source
	return x
}

// Type is that of one of the functions, or empty if the library lacks it.
func (x *Extract) Type(name string) string { return x.types[name] }

// Link defines the functions in a module, and points the calls at them.
func (x *Extract) Link(m *llvmir.Module, calls []Call) *llvmir.Module {
	e := m.Edit()
	for _, declaration := range m.Declarations() {
		if x.types[declaration.Name.Name()] != "" {
			e.Replace(declaration.Tokens, "")
		}
	}
	adapted := map[string]bool{}
	for _, call := range calls {
		if call.Callee.Name() == call.Function || x.types[call.Function] == "" {
			continue
		}
		name, definition := call.adapter(x.types[call.Function])
		e.Replace(llvmir.Tokens{call.Callee}, "@"+name)
		if !adapted[name] {
			adapted[name] = true
			e.Append(definition)
		}
	}
	first := m.UnusedNumber()
	e.Append(numbered.ReplaceAllStringFunc(strings.ReplaceAll(x.text, "\n!", "\n !"), func(reference string) string {
		number, _ := strconv.Atoi(reference[2:])
		return reference[:2] + strconv.Itoa(first+number)
	}))
	return e.Done()
}
