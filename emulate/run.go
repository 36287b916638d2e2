package emulate

import (
	"cmp"
	"context"

	"ptxplay/emulate/internal/check"
	"ptxplay/emulate/internal/launch"
	"ptxplay/emulate/internal/machine"
)

// Options are the settings of a run.
type Options struct {
	// Checks looks for races, reads of undefined values and misuse of .sync, at some cost in speed.
	Checks bool
	Limits Limits
	// SourceLines gives, for each line of PTX, the source line that it came from or 0. Findings are merged, and StepLine goes, by those.
	SourceLines []int
}

// Limits bound a run. A field left at zero has its default. Time is bounded by the context.
type Limits struct {
	// Steps is the number of warp instructions.
	Steps int64
	// MemoryBytes covers buffers, variables, registers and stacks together.
	MemoryBytes int
	CallDepth   int
	// OutputBytes is what printf may write.
	OutputBytes int
}

func (l Limits) orDefaults() machine.Limits {
	return machine.Limits{
		Steps: cmp.Or(l.Steps, 200_000_000), MemoryBytes: cmp.Or(l.MemoryBytes, 128<<20),
		CallDepth: cmp.Or(l.CallDepth, 2048), OutputBytes: cmp.Or(l.OutputBytes, 1<<20),
	}
}

// Status is how a run ended.
type Status string

// The statuses.
const (
	StatusOK Status = "ok"
	// StatusUnsupported means that the run reached valid PTX that is not emulated.
	StatusUnsupported Status = "unsupported"
	StatusFault       Status = "fault"
	StatusLimit       Status = "limit"
)

// Thread names a thread by the index of its block and its own index in that block. Both are linear, x fastest.
type Thread struct{ Block, Index int }

// Finding is a fault, or something that a check found.
type Finding struct {
	// Kind is out-of-bounds, misaligned, trap or deadlock, which stop a run, or race, uninitialized or sync, which don't.
	Kind, Message string
	// OtherLine is the other side of a race, or where an undefined value came from.
	Line, OtherLine int
	Thread          Thread
	// Step is the step at which it was first seen, and Count how often it was.
	Step  int64
	Count int
}

// Result is the end of a run.
type Result struct {
	Status Status
	// Message and Line say why and where a run stopped early.
	Message string
	Line    int
	// Instructions counts once for each active thread, and Steps once for each warp.
	Instructions, Steps int64
	// Return is what a plain function returned in thread 0.
	Return []byte
	// Args holds the final bytes of each buffer and surface, and nil for the other arguments.
	Args     [][]byte
	Stdout   string
	Findings []Finding
}

// stepsBetweenPauses keeps a cancelled run from going on for more than a few milliseconds.
const stepsBetweenPauses = 1 << 13

func (p *Program) start(request Launch, options Options, track bool) (*machine.Machine, error) {
	prepared, err := launch.Prepare(p.lowered, request, options.Limits.orDefaults())
	if err != nil {
		return nil, err
	}
	m := machine.New(p.lowered, prepared, track)
	if options.Checks {
		m.Observer = check.New(options.SourceLines)
	}
	return m, nil
}

// Run runs a launch to its end. An error means that the launch does not fit; a context that ends gives StatusLimit.
func (p *Program) Run(ctx context.Context, request Launch, options Options) (*Result, error) {
	m, err := p.start(request, options, false)
	if err != nil {
		return nil, err
	}
	for !m.Ended {
		if m.Run(m.Step + stepsBetweenPauses); !m.Ended && ctx.Err() != nil {
			m.StopAtLimit("the run reached its time limit")
		}
	}
	return resultOf(m), nil
}

func findingOf(f *machine.Finding) Finding {
	return Finding{Kind: string(f.Kind), Message: f.Message, Line: f.Line, OtherLine: f.OtherLine, Thread: Thread(f.Thread), Step: f.Step, Count: f.Count}
}

// checked is what the checks have found so far.
func checked(m *machine.Machine) (findings []Finding) {
	if checker, ok := m.Observer.(*check.Checker); ok {
		for _, finding := range checker.Findings() {
			findings = append(findings, findingOf(&finding))
		}
	}
	return findings
}

func resultOf(m *machine.Machine) *Result {
	result := &Result{Status: StatusOK, Instructions: m.Instructions, Steps: m.Step, Return: m.Returned, Stdout: string(m.Stdout)}
	for _, region := range m.ArgumentRegions {
		var data []byte
		if region >= 0 {
			data = append([]byte{}, m.Regions[region].Data...)
		}
		result.Args = append(result.Args, data)
	}
	if result.Findings = checked(m); m.Stopped == nil {
		return result
	}
	result.Message, result.Line = m.Stopped.Message, m.Stopped.Line
	switch m.Stopped.Kind {
	case machine.Unsupported:
		result.Status = StatusUnsupported
	case machine.Limit:
		result.Status = StatusLimit
	default:
		result.Status, result.Findings = StatusFault, append(result.Findings, findingOf(m.Stopped))
	}
	return result
}
