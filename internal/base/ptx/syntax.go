// Package ptx reads PTX text into a syntax tree. It knows the grammar but no instruction.
package ptx

import "ptxplay/internal/base/number"

// Span is a stretch of one line. Lines and columns count from 1, columns in code points.
type Span struct{ Line, Column, EndColumn int }

// Module is one PTX file.
type Module struct {
	Version     Version
	Target      Arch
	TargetSpan  Span
	AddressBits int
	// Declarations holds each *Variable, *Function and *Alias in source order.
	Declarations []Statement
}

// Statement is a node that can stand in a module or a function body.
type Statement interface{ Where() Span }

// Where is the place that messages about the node point to.
func (s Span) Where() Span { return s }

// Function is a kernel or device function. Body is nil for a declaration.
type Function struct {
	Span
	Name            string
	Kernel, Extern  bool
	Params, Results []*Variable
	// Tuning holds directives such as "reqntid" with their numbers.
	Tuning map[string][]int
	Body   *Block
}

// Alias gives a function a second name.
type Alias struct {
	Span
	Name, Aliasee string
}

// Variable declares registers or memory.
type Variable struct {
	Span
	Name string
	// Space is "reg", "param", "local", "shared", "const", "global" or "tex".
	Space string
	// Type is "b64" for a texture, sampler or surface reference, which sets Opaque.
	Type                    number.Type
	Opaque, Extern, Pointer bool
	// Vector is 1 for a scalar. Align is 0 unless given.
	Vector, Align int
	// Range is N in %r<N>, and 0 for a single name.
	Range int
	// Dimensions has a 0 for an extent left open.
	Dimensions  []int
	Initializer *Operand
}

// Block is a scope in braces.
type Block struct {
	Span
	Statements []Statement
	EndLine    int
}

// Label names the instruction after it.
type Label struct {
	Span
	Name string
}

// Targets is a named .branchtargets, .calltargets or .callprototype.
type Targets struct {
	Span
	Name, Directive string
	Names           []string
}

// Instruction is one operation. Its span covers the opcode and suffixes.
type Instruction struct {
	Span
	Guard  *Operand
	Opcode string
	// Suffixes are the modifiers and types in source order, without dots.
	Suffixes []string
	Operands []Operand
}

// OperandKind is an operand's shape.
type OperandKind uint8

// The shapes of operand.
const (
	// Name is an identifier, with an optional Selector (%tid.x), Offset (a+4) or index (a[1], in Items).
	Name OperandKind = iota
	Literal
	// Address is [Items], of which only texture and surface operands have several.
	Address
	// Vector is {Items}.
	Vector
	// List is (Items), in a call.
	List
	// Pair is Items[0]|Items[1].
	Pair
)

// Operand is an instruction's operand or a variable's initialiser.
type Operand struct {
	Span
	Kind           OperandKind
	Name, Selector string
	Offset         int64
	Constant       Constant
	Items          []Operand
	Not, Minus     bool
	// Generic and ByteMask are the generic(x) and 0xff00(x) operators of initialisers.
	Generic  bool
	ByteMask uint64
}

// IsSink reports whether the operand is _, which discards a result.
func (o *Operand) IsSink() bool { return o.Kind == Name && o.Name == "_" }

// Constant is the value of a constant expression. Type is s64, u64, f64, or f32 for a 0f… literal.
type Constant struct {
	Type number.Type
	Bits uint64
}
