package compile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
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
	keepCalls    bool
}

// A stage is one tool's run.
type stage struct {
	tool string
	// input is what opt or llc read.
	input *llvmir.Module
	sandbox.Output
}

// A build is the stages that ran, up to the first that failed.
type build struct {
	variant
	stages []stage
	// final is what the back end was given, or nil.
	final *llvmir.Module
	// refused holds the reasons for stopping after a stage that succeeded.
	refused []Diagnostic
	// aboutMaths holds what there is to say of calls to the maths library. An error stops the build.
	aboutMaths []Diagnostic
	// err is set when a stage could not run to its end.
	err error
	// processorTime is what its tools took.
	processorTime time.Duration
}

func (b build) last() stage {
	if len(b.stages) == 0 {
		return stage{}
	}
	return b.stages[len(b.stages)-1]
}

func (b build) succeeded() bool {
	return b.err == nil && b.refused == nil && !diag.HasErrors(b.aboutMaths) && b.last().Ending == sandbox.Succeeded
}

// ir is the module that the back end was given, or an empty one.
func (b build) ir() *llvmir.Module { return cmp.Or(b.final, &llvmir.Module{}) }

func (j *job) run(ctx context.Context) (*Result, error) {
	if err := j.adoptSpellings(ctx); err != nil {
		return nil, err
	}
	if j.language == document.HLSL && j.unsupported == nil {
		if err := j.correctTruth(ctx); err != nil {
			return nil, err
		}
	}
	if errors := slices.Concat(j.unsupported, j.misusedSpellings()); len(errors) > 0 {
		return &Result{Status: StatusCompileError, Target: j.settings.Target, Diagnostics: errors}, nil
	}
	first := variant{version: j.settings.Target.PTX, keepCalls: j.keepCalls,
		keepUncalled: j.language == document.CUDA && !j.bare && cuda.MayDropFunction(j.source)}
	plain, twin := j.buildDeviceSide(ctx, first)
	for repairs := 0; repairs < maxRepairs && j.mend(plain); repairs++ {
		plain, twin = j.buildBoth(ctx, first)
	}
	if j.dropsFunctions(plain) {
		first.keepUncalled = true
		plain, twin = j.buildBoth(ctx, first)
	}
	if j.anyVersion && j.higherVersionMayCure(plain) {
		if plain = j.lowestVersion(ctx, plain); plain.needsTwin() {
			twin = j.startTwin(ctx, plain.variant)(plain)
		}
	}
	if plain.err != nil {
		return nil, plain.err
	}
	if unknown := j.unknownIntrinsics(plain, twin.ir()); unknown != nil {
		return &Result{Status: StatusCompileError, Target: j.settings.Target, Diagnostics: unknown}, nil
	}
	result := j.result(plain, twin)
	if result.Status == StatusCompileError {
		j.explainBackEnd(ctx, plain, twin, result.Diagnostics)
	}
	if result.Status == StatusOK {
		result.Diagnostics = append(result.Diagnostics, j.missingKernels(result.Signatures)...)
		result.Diagnostics = append(result.Diagnostics, j.vanishedCalls(ctx, twin)...)
		if j.uncorrected {
			result.Diagnostics = append(result.Diagnostics, uncorrectedWarning)
		}
		return result, j.addLaunches(ctx, result.Signatures)
	}
	return result, nil
}

func (j *job) settingsOf(v variant) toolchain.Settings {
	settings := j.settings
	settings.Target.PTX = v.version
	return settings
}

// dropsFunctions reports whether clang left out a function, as C++ does with uncalled static and inline ones.
// Keeping those always would show each inlined helper twice.
func (j *job) dropsFunctions(b build) bool {
	if j.language != document.CUDA || b.keepUncalled || b.final == nil {
		return false
	}
	return j.droppedFunction(b.stages[0].Stderr) || len(b.final.Functions) == 0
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
		v := failed.variant
		v.version = versions[next]
		b := j.build(ctx, v, false)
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
