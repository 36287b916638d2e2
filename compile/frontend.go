package compile

import (
	"context"

	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/spelling"
	"ptxplay/internal/base/document"
)

// A frontEnd turns a source in one language into IR. It serves one request, and holds all that is particular to its language.
type frontEnd interface {
	outline() *sourceOutline
	// prepare asks the toolchain what must be known before a build. It returns the errors that make one pointless.
	prepare(ctx context.Context) ([]Diagnostic, error)
	// needsOptimiser reports whether the back end must run opt on a variant's IR.
	needsOptimiser(v variant) bool
	// translate makes the IR. A build and its twin call it at the same time, so it changes nothing.
	translate(ctx context.Context, pass pass) translation
	// build calls attempt, and again for as long as the front end can amend the source to get a better result.
	build(ctx context.Context, v variant, attempt attempt) builds
	// messages reads what the front end's own tool printed.
	messages(stderr string, target Target) []Diagnostic
	// firstCommand spells for a shell the step that made the back end's input. It is empty where no one command does.
	firstCommand(b build) string
	// describe adds to a successful result what only the language can tell, such as its signatures.
	describe(ctx context.Context, made builds, result *Result) error
}

// An attempt builds the source as it now stands.
type attempt func(context.Context, variant) builds

// A sourceOutline is what every front end tells of its source.
type sourceOutline struct {
	// bare is set when the source's statements had no function around them, and have been given one.
	bare  bool
	calls []sourceCall
	runs  []Run
	// notes are shown with any result of a build.
	notes []Diagnostic
}

func (o *sourceOutline) outline() *sourceOutline { return o }

// bareName is the function that is put around bare statements.
const bareName = "statements"

// A translation is what a front end hands the back end.
type translation struct {
	// module is nil when the front end failed, and then the other fields say why.
	module *llvmir.Module
	// written is the IR whose lines are the user's. It is nil where a tool generated the module.
	written *llvmir.Module
	// spellings are the proposals' names that the module calls, which the back end translates.
	spellings spelling.Set
	// unknown holds the llvm.* names that LLVM refused, and that the module has since had declared.
	unknown []string
	// stages are the tools that ran, up to the first that failed.
	stages []stage
	// refused holds the reasons for stopping after a stage that succeeded.
	refused []Diagnostic
	// err is set when a stage could not run to its end.
	err error
}

func newFrontEnd(r *request, doc Document) frontEnd {
	switch doc.Language {
	case document.CUDA:
		return newCUDAFrontEnd(r, doc)
	case document.HLSL:
		return newHLSLFrontEnd(r, doc)
	}
	return newIRFrontEnd(r, doc)
}
