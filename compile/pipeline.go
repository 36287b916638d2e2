package compile

import (
	"context"
	"slices"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/sandbox"
	"ptxplay/compile/internal/toolchain"
)

// The tools, as messages name them.
const (
	frontEnd  = "clang"
	optimiser = "opt"
	backEnd   = "llc"
)

// A variant is one way to put a job through the tools.
type variant struct {
	version string
	// keepUncalled makes clang emit static and inline functions that nothing calls.
	keepUncalled bool
}

// A stage is one tool's run.
type stage struct {
	tool string
	sandbox.Output
}

// A build is the stages that ran, up to the first that failed.
type build struct {
	variant
	stages []stage
	// err is set when a stage could not run to its end.
	err error
}

func (b build) last() stage { return b.stages[len(b.stages)-1] }

func (b build) succeeded() bool { return b.err == nil && b.last().Ending == sandbox.Succeeded }

// ir is what clang or opt gave the back end, or "".
func (b build) ir() string {
	if len(b.stages) < 2 {
		return ""
	}
	return b.stages[0].Stdout
}

// needsTwin is true also when the back end failed on generated IR, since the twin's IR tells where.
func (b build) needsTwin() bool { return b.succeeded() || b.ir() != "" }

func (j *job) run(ctx context.Context) (*Result, error) {
	first := variant{version: j.settings.Target.PTX, keepUncalled: j.module == nil && cuda.MayDropFunction(j.source)}
	plain, twin := j.buildBoth(ctx, first)
	if j.dropsFunctions(plain) {
		first.keepUncalled = true
		plain, twin = j.buildBoth(ctx, first)
	}
	if j.anyVersion && j.higherVersionMayCure(plain) {
		if plain = j.lowestVersion(ctx, plain); plain.needsTwin() {
			twin = j.build(ctx, plain.variant, true)
		}
	}
	if plain.err != nil {
		return nil, plain.err
	}
	return j.result(plain, twin), nil
}

// buildBoth makes the build that users see and, beside it, its twin with debug information.
func (j *job) buildBoth(ctx context.Context, v variant) (plain, twin build) {
	twinCtx, abandon := context.WithCancel(ctx)
	defer abandon()
	done := make(chan build, 1)
	go func() { done <- j.build(twinCtx, v, true) }()
	plain = j.build(ctx, v, false)
	if !plain.needsTwin() {
		abandon()
	}
	return plain, <-done
}

func (j *job) build(ctx context.Context, v variant, twin bool) build {
	settings := j.settingsOf(v)
	b := build{variant: v}
	run := func(tool string, command sandbox.Command, input string) (output string, ok bool) {
		s := stage{tool: tool}
		s.Output, b.err = j.pool.Run(ctx, command, input)
		b.stages = append(b.stages, s)
		return s.Stdout, b.succeeded()
	}
	ir, ok := j.source, true
	switch {
	case j.module == nil:
		ir, ok = run(frontEnd, j.tools.FrontEnd(settings, twin), cuda.Unit(j.source, v.keepUncalled))
		if twin {
			ir = llvmir.Parse(ir).WithDirectivesOnly()
		}
	case twin:
		ir = j.module.WithLocations(cuda.SourceName)
	}
	if j.optimises() {
		ir, ok = run(optimiser, j.tools.Optimiser(settings), ir)
	}
	if ok {
		run(backEnd, j.tools.BackEnd(settings), ir)
	}
	return b
}

func (j *job) settingsOf(v variant) toolchain.Settings {
	settings := j.settings
	settings.Target.PTX = v.version
	return settings
}

// dropsFunctions reports whether clang left out a function, as C++ does with uncalled static and inline ones.
// Keeping those always would show each inlined helper twice.
func (j *job) dropsFunctions(b build) bool {
	if j.module != nil || b.keepUncalled || b.ir() == "" {
		return false
	}
	return cuda.DroppedFunction(b.stages[0].Stderr) || len(llvmir.Parse(b.ir()).Functions) == 0
}

// lowestVersion bisects the PTX versions above that of a failed build. It returns the build with the lowest that
// works or, when none does, the failure with the highest, which is not about the version.
func (j *job) lowestVersion(ctx context.Context, failed build) build {
	versions := j.targets.Versions
	best := failed
	tooLow, enough := slices.Index(versions, failed.version), len(versions)
	// The next edit nearly always needs what the last one did, which two builds confirm.
	guesses := []int{len(versions) - 1}
	if last, known := j.raisedVersions.Load(j.settings.Target.SM); known {
		i := slices.Index(versions, last.(string))
		guesses = []int{i, i - 1, len(versions) - 1}
	}
	for tooLow+1 < enough {
		next := (tooLow + enough) / 2
		if i := slices.IndexFunc(guesses, func(guess int) bool { return tooLow < guess && guess < enough }); i >= 0 {
			next = guesses[i]
		}
		b := j.build(ctx, variant{versions[next], failed.keepUncalled}, false)
		switch {
		case b.err != nil:
			return b
		case b.succeeded():
			best, enough = b, next
		default:
			tooLow = next
			if !best.succeeded() {
				best = b
			}
		}
	}
	if best.succeeded() {
		j.raisedVersions.Store(j.settings.Target.SM, best.version)
	}
	return best
}
