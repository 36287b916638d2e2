// Package variable describes memory as its source declares it, which PTX has lost: an array of floats is bytes there,
// and all of a function's local variables are one block.
package variable

import (
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/number"
)

// Variable is a name with a layout.
type Variable struct {
	Name string
	// Type is that of the numbers in it, or empty where they are of several types or of none.
	Type number.Type
	// Dimensions are an array's extents, outermost first. The first is 0 where the source leaves it open.
	Dimensions []int
	// ElementSize is the bytes of one element, or of the whole where it is no array. It is 0 if that is unknown.
	ElementSize int
}

// Fits reports whether the layout is that of so many bytes. The optimiser may have split a variable up.
func (v Variable) Fits(size int) bool {
	bytes := v.ElementSize
	for _, extent := range v.Dimensions {
		bytes *= extent
	}
	return bytes == size || bytes == 0
}

// Local is a variable in the block that LLVM gives a function. Variables that are never alive together may share room.
type Local struct {
	Variable
	Offset, Size int
}

// Table holds a module's variables, by the names that the PTX has for them or for their functions.
type Table struct {
	// Module holds the global, shared and constant variables.
	Module map[string]Variable
	Locals map[string][]Local
	// Params has an entry for each of a function's parameters. A pointer is described as the array that it points to.
	Params map[string][]Variable
	// Returns lists the lines of each file that have a return statement, in order. PTX does not tell one from a branch round the
	// rest of a function. It is nil for a language that does not either.
	Returns map[string][]int
	// SetByHost has the first place where host code sets each variable, by its unqualified name in the source.
	SetByHost map[string]diag.Position
}
