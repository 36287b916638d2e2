// Package limits is the one set of bounds on what a user may ask of the playground. docs/limits.md explains each.
package limits

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// Bytes is a size, written as 512KiB or 2GiB.
type Bytes int

// UnmarshalText parses a flag's value.
func (b *Bytes) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size > 1<<50 {
		return fmt.Errorf("%q is not a size such as 512KiB or 2GiB", text)
	}
	*b = Bytes(size)
	return nil
}

func (b Bytes) String() string {
	for _, unit := range []struct {
		name string
		size Bytes
	}{{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}} {
		if b > 0 && b%unit.size == 0 {
			return fmt.Sprintf("%d %s", b/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%d bytes", int(b))
}

// Limits holds every bound. A field left at zero has its default. The tags make each a flag.
type Limits struct {
	Source    Bytes         `placeholder:"SIZE" help:"A source."`
	Request   Bytes         `placeholder:"SIZE" help:"A request's body, or a WebSocket message."`
	Time      time.Duration `placeholder:"TIME" help:"Wall time of a request, from waiting to compiling and running."`
	Nesting   int           `placeholder:"N" help:"Depth of scopes, brackets and expressions in PTX."`
	Tokens    int           `placeholder:"N" help:"Tokens in a PTX module."`
	Registers int           `placeholder:"N" help:"Registers that one PTX function declares."`
	Memory    Bytes         `placeholder:"SIZE" help:"Buffers, variables, registers and stacks of a run. Buffers may take half."`
	Threads   int64         `placeholder:"N" help:"Threads in a launch."`
	CallDepth int           `placeholder:"N" help:"Calls in progress in a thread."`
	Steps     int64         `placeholder:"N" help:"Warp instructions in a run."`
	Output    Bytes         `placeholder:"SIZE" help:"What a run prints."`

	CompilerMemory Bytes `placeholder:"SIZE" help:"Memory of one compiler process."`
	CompilerOutput Bytes `placeholder:"SIZE" help:"What one compiler process prints."`
	Workers        int   `placeholder:"N" help:"Compiles, and short runs, at work at once."`
	Queue          int   `placeholder:"N" help:"Requests of one kind that are at work or waiting."`
	Sessions       int   `placeholder:"N" help:"Debug connections."`
	ServerMemory   Bytes `placeholder:"SIZE" help:"Memory of the server, without its compilers."`

	ProgramTime   time.Duration `placeholder:"TIME" help:"Wall time of a whole program's run, without its build."`
	ProgramMemory Bytes         `placeholder:"SIZE" help:"Memory of a program's host code, and as much again for its device."`
	Launches      int           `placeholder:"N" help:"Launches in a program."`
	Programs      int           `placeholder:"N" help:"Programs that run at once."`
	ProgramQueue  int           `placeholder:"N" help:"Programs that are being built, running or waiting."`
	BuildTime     time.Duration `placeholder:"TIME" help:"Wall time of one build by nvcc."`
	BuildMemory   Bytes         `placeholder:"SIZE" help:"Memory of one process of a build by nvcc."`

	Link  Bytes `placeholder:"SIZE" help:"One stored document."`
	Store Bytes `placeholder:"SIZE" help:"All stored documents together."`
}

// OrDefaults fills in the fields that are zero.
func (l Limits) OrDefaults() Limits {
	return Limits{
		Source: cmp.Or(l.Source, 1<<20), Request: cmp.Or(l.Request, 16<<20), Time: cmp.Or(l.Time, 8*time.Second),
		Nesting: cmp.Or(l.Nesting, 200), Tokens: cmp.Or(l.Tokens, 1_000_000), Registers: cmp.Or(l.Registers, 1_000_000),
		Memory: cmp.Or(l.Memory, 128<<20), Threads: cmp.Or(l.Threads, 1<<26), CallDepth: cmp.Or(l.CallDepth, 2048),
		Steps: cmp.Or(l.Steps, 1_000_000_000), Output: cmp.Or(l.Output, 1<<20),
		CompilerMemory: cmp.Or(l.CompilerMemory, 224<<20), CompilerOutput: cmp.Or(l.CompilerOutput, 8<<20),
		Workers: cmp.Or(l.Workers, 2), Queue: cmp.Or(l.Queue, 256), Sessions: cmp.Or(l.Sessions, 1024),
		ServerMemory: cmp.Or(l.ServerMemory, 1<<30),
		ProgramTime:  cmp.Or(l.ProgramTime, 30*time.Second), ProgramMemory: cmp.Or(l.ProgramMemory, 256<<20),
		Launches: cmp.Or(l.Launches, 100_000), Programs: cmp.Or(l.Programs, 2), ProgramQueue: cmp.Or(l.ProgramQueue, 64),
		BuildTime: cmp.Or(l.BuildTime, time.Minute), BuildMemory: cmp.Or(l.BuildMemory, 2<<30),
		Link: cmp.Or(l.Link, 2<<20), Store: cmp.Or(l.Store, 4<<30),
	}
}

// Validate refuses a negative limit.
func (l Limits) Validate() error {
	sizes := min(l.Source, l.Request, l.Memory, l.Output, l.CompilerMemory, l.CompilerOutput, l.ServerMemory, l.Link, l.Store)
	sizes = min(sizes, l.ProgramMemory, l.BuildMemory)
	counts := min(l.Nesting, l.Tokens, l.Registers, l.CallDepth, l.Workers, l.Queue, l.Sessions, l.Launches, l.Programs, l.ProgramQueue)
	times := min(l.Time, l.ProgramTime, l.BuildTime)
	if sizes < 0 || counts < 0 || times < 0 || min(l.Threads, l.Steps) < 0 {
		return fmt.Errorf("a limit cannot be negative: %+v", l)
	}
	return nil
}
