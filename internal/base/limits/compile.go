package limits

import (
	"cmp"
	"time"
)

// Compile bounds one compile. A field left at zero has its default.
type Compile struct {
	// Time is the wall time of the whole compile. The default is 8 seconds.
	Time time.Duration
	// Memory is the bytes that one compiler process may allocate. The default is 512 MiB.
	Memory int64
	// Source and Output are the bytes of the source and of what a compiler prints. The defaults are 1 and 16 MiB.
	Source, Output int
	// BuildTime and BuildMemory are Time and Memory for nvcc. The defaults are 1 minute and 2 GiB.
	BuildTime   time.Duration
	BuildMemory int64
}

// Compile gives the limits that concern the compilers.
func (l Limits) Compile() Compile {
	return Compile{
		Time: l.Time, Memory: int64(l.CompilerMemory), Source: int(l.Source), Output: int(l.CompilerOutput),
		BuildTime: l.BuildTime, BuildMemory: int64(l.BuildMemory),
	}
}

// OrDefaults fills in the fields that are zero. A compile on its own gets more room than one of a server's many.
func (c Compile) OrDefaults() Compile {
	d := Limits{CompilerMemory: 512 << 20, CompilerOutput: 16 << 20}.OrDefaults().Compile()
	return Compile{
		Time: cmp.Or(c.Time, d.Time), Memory: cmp.Or(c.Memory, d.Memory),
		Source: cmp.Or(c.Source, d.Source), Output: cmp.Or(c.Output, d.Output),
		BuildTime: cmp.Or(c.BuildTime, d.BuildTime), BuildMemory: cmp.Or(c.BuildMemory, d.BuildMemory),
	}
}
