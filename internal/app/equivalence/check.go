// Package equivalence runs two versions of a function on many inputs, and looks for one that tells them apart.
package equivalence

import (
	"cmp"
	"context"
	"slices"

	"ptxplay/emulate"
)

const (
	// DefaultRandom is the number of random inputs, unless Options has another.
	DefaultRandom = 100_000
	// A run that passes its steps is not known to end. Random counts make long loops, so a lone thread gets few.
	threadSteps = 1 << 18
	launchSteps = 1 << 22
	// maxUnfinished ends a check that would spend all its time in such loops.
	maxUnfinished = 128
)

// Options choose the random inputs.
type Options struct {
	Seed   uint64
	Random int
	// Turn may be nil.
	Turn emulate.Turn
}

// Kind is how the two sides did on one input.
type Kind string

// The kinds.
const (
	agreed      Kind = "agreed"
	bothFaulted Kind = "both-fault"
	Value       Kind = "value"
	NaNPayload  Kind = "nan"
	Fault       Kind = "fault"
	Unfinished  Kind = "unfinished"
	Unsupported Kind = "unsupported"
)

type checker struct {
	sides   [2]*Side
	space   *space
	options emulate.Options
	counts  map[Kind]int
	// examples holds the first input of each kind.
	examples map[Kind]example
	timedOut bool
	// sawEffect is set once a run has returned or printed something, or changed a buffer.
	sawEffect bool
}

type example struct {
	input   [][]byte
	results [2]emulate.Result
}

// Check compares the sides until it finds a difference, runs out of inputs or ctx ends. The error is a *workbench.RequestError.
func Check(ctx context.Context, sides [2]*Side, options Options) (*Report, error) {
	launch, err := sides[0].launch()
	if err != nil {
		return nil, err
	}
	c := &checker{sides: sides, counts: map[Kind]int{}, examples: map[Kind]example{}}
	c.options = emulate.Options{Checks: true, Limits: emulate.Limits{Steps: threadSteps}, Turn: options.Turn}
	if sides[0].Function.Kernel {
		c.options.Limits.Steps = launchSteps
	}
	for _, s := range sides {
		own := launch
		own.Entry = s.Function.Name
		if s.batch, err = s.Build.Batch(own, c.options); err != nil {
			return nil, err
		}
	}
	if len(sides[0].result) == 0 && !slices.ContainsFunc(launch.Args, isMemory) && !sides[0].batch.Prints && !sides[1].batch.Prints {
		return nil, refusal("%s returns nothing, prints nothing and has no buffer, so there is nothing to compare", sides[0].Function.SourceName)
	}
	if c.space, err = newSpace(sides[0], launch, constantsIn(sides[0].Build.PTX, sides[1].Build.PTX)); err != nil {
		return nil, err
	}
	options.Random = cmp.Or(options.Random, DefaultRandom)
	c.search(ctx, options)
	return c.report(ctx), nil
}

func (c *checker) search(ctx context.Context, options Options) {
	inputs := make([][][]byte, max(c.sides[0].batch.Width, c.sides[1].batch.Width))
	for i := range inputs {
		inputs[i] = c.space.blank()
	}
	filled := 0
	for values := range c.space.inputs(options) {
		for i := range values {
			c.space.variables[i].set(inputs[filled], values[i])
		}
		if filled = (filled + 1) % len(inputs); filled == 0 && !c.try(ctx, inputs) {
			return
		}
	}
	c.try(ctx, inputs[:filled])
}

// try runs some inputs on both sides, and reports whether the search should go on.
func (c *checker) try(ctx context.Context, inputs [][][]byte) bool {
	first := c.sides[0].batch.Run(ctx, inputs)
	second := c.sides[1].batch.Run(ctx, inputs[:len(first)])
	for i := range second {
		kind, _ := c.judge(&first[i], &second[i])
		c.sawEffect = c.sawEffect || hasEffect(inputs[i], &first[i]) || hasEffect(inputs[i], &second[i])
		if c.counts[kind]++; c.counts[kind] == 1 {
			kept := example{results: [2]emulate.Result{first[i], second[i]}}
			for _, data := range inputs[i] {
				kept.input = append(kept.input, slices.Clone(data))
			}
			c.examples[kind] = kept
		}
		if kind == Unfinished {
			c.space.restrain(inputs[i])
		}
		if kind == Value || kind == Fault || kind == Unsupported || kind == Unfinished && c.counts[kind] == maxUnfinished {
			return false
		}
	}
	c.timedOut = len(second) < len(inputs)
	return !c.timedOut
}

func hasEffect(input [][]byte, result *emulate.Result) bool {
	for i, data := range result.Args {
		if len(data) > 0 && !slices.Equal(data, input[i]) {
			return true
		}
	}
	return len(result.Return) > 0 || result.Stdout != ""
}

// place is a field of an argument's memory, or of one of these.
type place struct{ argument, field int }

const (
	inResult = -1
	inOutput = -2
)

func (c *checker) judge(a, b *emulate.Result) (Kind, place) {
	either := func(status emulate.Status) bool { return a.Status == status || b.Status == status }
	switch {
	case a.Status == emulate.StatusOK && b.Status == emulate.StatusOK:
		return c.compare(a, b)
	case either(emulate.StatusUnsupported):
		return Unsupported, place{}
	case either(emulate.StatusLimit):
		return Unfinished, place{}
	case either(emulate.StatusOK):
		return Fault, place{}
	default:
		return bothFaulted, place{}
	}
}

func (c *checker) compare(a, b *emulate.Result) (Kind, place) {
	kind, where := agreed, place{}
	for argument := inResult; argument < min(len(a.Args), len(b.Args)); argument++ {
		fields, x := c.contents(a, argument)
		_, y := c.contents(b, argument)
		if slices.Equal(x, y) {
			continue
		}
		if len(x) == 0 || len(y) == 0 {
			// One side exits without returning.
			return Value, place{argument, 0}
		}
		for i := range fields {
			switch f := &fields[i]; {
			case f.read(x) == f.read(y):
			case !f.isNaN(f.read(x)) || !f.isNaN(f.read(y)):
				return Value, place{argument, i}
			case kind == agreed:
				kind, where = NaNPayload, place{argument, i}
			}
		}
	}
	if a.Stdout != b.Stdout {
		return Value, place{argument: inOutput}
	}
	return kind, where
}

func (c *checker) contents(result *emulate.Result, argument int) ([]field, []byte) {
	if argument == inResult {
		return c.sides[0].result, result.Return
	}
	return c.space.fields[argument], result.Args[argument]
}
