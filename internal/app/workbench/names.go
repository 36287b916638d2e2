package workbench

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// mangledName is bounded, as the demangler's output is, because a name can be crafted to explode.
var mangledName = regexp.MustCompile(`\b_Z[\w$]{1,1000}\b`)

const demangledLengthBits = 10

// demangled spells each C++ symbol in a text as its author wrote it: a function without its parameters, and a variable
// without the function that declares it.
func demangled(text string) string {
	return mangledName.ReplaceAllStringFunc(text, func(symbol string) string {
		// LLVM tells apart the copies of a local name by a suffix.
		name, _, _ := strings.Cut(symbol, "_$_")
		tree, err := demangle.ToAST(name)
		if err != nil {
			return symbol
		}
		if function, isFunction := tree.(*demangle.Typed); isFunction {
			tree = function.Name
		}
		if qualified, isQualified := tree.(*demangle.Qualified); isQualified && qualified.LocalName {
			tree = qualified.Name
		}
		return demangle.ASTToString(tree, demangle.MaxLength(demangledLengthBits))
	})
}
