package limits

import "cmp"

// Run bounds one launch, and the module that it is of. A field left at zero has its default. Time is bounded by the context.
type Run struct {
	// Steps is the number of warp instructions.
	Steps int64
	// MemoryBytes covers buffers, variables, registers and stacks together.
	MemoryBytes int
	CallDepth   int
	// OutputBytes is what printf may write.
	OutputBytes int
	// Threads is the size of a launch.
	Threads int64
	// Nesting and Tokens bound a module's text, and Registers what one function declares.
	Nesting, Tokens, Registers int
}

// Run gives the limits that concern the emulator.
func (l Limits) Run() Run {
	return Run{
		Steps: l.Steps, MemoryBytes: int(l.Memory), CallDepth: l.CallDepth, OutputBytes: int(l.Output), Threads: l.Threads,
		Nesting: l.Nesting, Tokens: l.Tokens, Registers: l.Registers,
	}
}

// OrDefaults fills in the fields that are zero.
func (r Run) OrDefaults() Run {
	d := Limits{}.OrDefaults().Run()
	return Run{
		Steps: cmp.Or(r.Steps, d.Steps), MemoryBytes: cmp.Or(r.MemoryBytes, d.MemoryBytes), CallDepth: cmp.Or(r.CallDepth, d.CallDepth),
		OutputBytes: cmp.Or(r.OutputBytes, d.OutputBytes), Threads: cmp.Or(r.Threads, d.Threads),
		Nesting: cmp.Or(r.Nesting, d.Nesting), Tokens: cmp.Or(r.Tokens, d.Tokens), Registers: cmp.Or(r.Registers, d.Registers),
	}
}
