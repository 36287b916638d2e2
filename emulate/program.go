// Package emulate runs PTX without a GPU, to the end or a step at a time, and gives the bits that a GPU gives.
package emulate

import (
	"ptxplay/emulate/internal/isa"
	"ptxplay/emulate/internal/launch"
	"ptxplay/emulate/internal/lower"
	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/ptx"
)

type (
	// Diagnostic is a message about a place in the PTX.
	Diagnostic = diag.Diagnostic
	// Launch says which function runs, on how many threads and with which arguments.
	Launch = document.Launch
	// Argument is one argument of a Launch.
	Argument = document.Argument
	// Buffer is global memory whose address is an Argument.
	Buffer = document.Buffer
	// Surface is a grid of texels whose handle is an Argument.
	Surface = document.Surface
)

// Program is a loaded module. It is safe for concurrent use.
type Program struct {
	lowered *machine.Program
}

// Load reads and checks a module. The program is nil if any diagnostic is an error.
func Load(source string) (*Program, []Diagnostic) { return LoadWithin(source, Limits{}) }

// LoadWithin is Load with other limits than the default ones.
func LoadWithin(source string, limits Limits) (*Program, []Diagnostic) {
	limits = limits.OrDefaults()
	module, problem := ptx.Parse(source, limits)
	if problem != nil {
		return nil, []Diagnostic{{
			Severity: diag.Error, Line: problem.Line, Column: problem.Column, EndColumn: problem.EndColumn, Message: problem.Message, Limit: problem.Limit,
		}}
	}
	lowered, diagnostics := lower.Module(module, isa.NewSet(), limits.Registers)
	if diag.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	return &Program{lowered}, diagnostics
}

// Bytes is roughly the memory that the program holds.
func (p *Program) Bytes() int {
	const functionBytes, opBytes, slotBytes, useBytes, datumBytes = 512, 640, 128, 48, 64
	total, variables := 0, map[*machine.Variable]bool{}
	for _, f := range p.lowered.Functions {
		total += functionBytes + len(f.Ops)*opBytes + (len(f.Slots)+len(f.Params)+len(f.Locals))*slotBytes
		for i := range f.Ops {
			total += (len(f.Ops[i].Reads) + len(f.Ops[i].Writes) + len(f.Ops[i].Targets)) * useBytes
		}
		for _, slot := range f.Slots {
			if c := slot.Constant; c != nil && c.Variable != nil && !variables[c.Variable] {
				variables[c.Variable], total = true, total+len(c.Variable.Data)*datumBytes
			}
		}
	}
	return total
}

// Function is the signature of a kernel or device function.
type Function struct {
	Name            string
	Kernel          bool
	Line            int
	Params, Results []Param
	// Block is the block size that .reqntid demands, or zeros.
	Block [3]int
	// MaxBlock is the largest that .maxntid allows, or zeros.
	MaxBlock [3]int
	// DynamicShared is set where it uses shared memory that the launch must give.
	DynamicShared bool
}

// Param is a parameter or a result.
type Param struct {
	// Type is the declared type or, for an array, that of its elements.
	Name, Type string
	Size       int
	// Pointer is set where the parameter is declared as an address, or seems to be used as one.
	Pointer bool
	// SurfaceUse is an instruction, such as "suld.b.2d.v4.b8.zero", that takes the parameter for a surface.
	SurfaceUse string
	// UsedAs is the type that the code seems to give the value or, for a pointer, its elements. It may be empty.
	UsedAs string
}

// Functions lists what the module defines, in the order of first mention.
func (p *Program) Functions() []Function {
	var functions []Function
	dynamic := launch.DynamicUsers(p.lowered)
	for _, f := range p.lowered.Functions {
		if len(f.Ops) > 0 {
			functions = append(functions, Function{
				Name: f.Name, Kernel: f.Kernel, Line: f.Line, Params: params(f.Params), Results: params(f.Results),
				Block: launch.Directive(f, "reqntid"), MaxBlock: launch.Directive(f, "maxntid"), DynamicShared: dynamic[f],
			})
		}
	}
	return functions
}

func params(places []machine.Place) []Param {
	var result []Param
	for _, place := range places {
		result = append(result, Param{
			Name: place.Name, Type: string(place.Type), Size: place.Size,
			Pointer: place.Pointer, SurfaceUse: place.SurfaceUse, UsedAs: string(place.UsedAs),
		})
	}
	return result
}
