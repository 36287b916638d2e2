package compile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/joined"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/spelling"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
)

// maxHostRounds bounds the builds that are spent on setting host code aside. One error can lead to another, from an
// initialiser to its declaration and on to a launch.
const maxHostRounds = 12

// cudaFrontEnd has clang compile the device side of CUDA, with our own headers.
type cudaFrontEnd struct {
	clangSource
	// included holds the headers of ours that the source names, and headers the parts of them that it needs.
	included map[string]bool
	headers  string
	// host is nil for a source without host code.
	host    *hostcode.Source
	skipped cuda.Skipped
	// unpruned is the text with its host code.
	unpruned string
	// restored holds the instances of kernel templates that were put back after their host code was set aside.
	restored []string
	// input is how a command names the source.
	input string
}

func newCUDAFrontEnd(r *request, doc Document) *cudaFrontEnd {
	f := &cudaFrontEnd{clangSource: clangSource{request: r, tokens: ctext.Scan(r.source)}, input: "source.cu"}
	if len(doc.Files) > 0 {
		f.input = "-I. -x cuda '" + strings.ReplaceAll(doc.MainName(), "'", `'\''`) + "'"
	}
	f.read()
	f.noteIgnoredFlags(doc.Flags)
	return f
}

// read makes the text that clang is given: the source without our headers' includes and without host code.
func (f *cudaFrontEnd) read() {
	f.text, f.included = cuda.TakeIncludes(f.source, f.tokens)
	if f.text, f.bare = cuda.WrapBare(f.text, f.tokens, bareName); f.bare {
		f.text = f.files.WithMarks(f.text)
	} else {
		f.unpruned, f.skipped = cuda.SkipIncludes(f.text, f.tokens)
		f.host = hostcode.Prune(f.unpruned, f.tokens)
		if slices.ContainsFunc(f.tokens, func(t ctext.Token) bool { return t.Text == "__global__" || t.Text == "__device__" }) {
			f.text = f.unpruned
		}
	}
	f.calls = callsInText(f.tokens, nil)
	if f.host == nil {
		f.headers = cuda.Headers(f.tokens, f.included)
		return
	}
	f.adoptPruned()
	if f.host.Line > 0 {
		f.notes = append(f.notes, Diagnostic{Severity: diag.Note, Line: f.host.Line, Message: "host code is not run or checked, " +
			"so its copies do not happen; a kernel's launch is proposed from the constants in it. " +
			"Run program, or playground exec, runs all of it"})
	}
}

func (f *cudaFrontEnd) adoptPruned() {
	f.text = f.host.Text()
	f.headers = cuda.Headers(ctext.Scan(f.text), f.included)
}

// prepare leaves it to clang to refuse a spelling that is above the target, since only clang knows whether a call is compiled.
func (f *cudaFrontEnd) prepare(ctx context.Context) ([]Diagnostic, error) {
	return nil, f.declareSpellings(ctx, func(s spelling.Spelling) string {
		attributes := ", device"
		if needs := f.unmet(s); needs != (Target{}) {
			attributes += fmt.Sprintf(`, unavailable("needs target feature %s,ptx%s")`, needs.SM, strings.ReplaceAll(needs.PTX, ".", ""))
		}
		return `extern "C" ` + s.Declaration(attributes)
	})
}

// needsOptimiser is false where clang can optimise, which is unless calls must be hidden from the optimiser first.
func (f *cudaFrontEnd) needsOptimiser(v variant) bool {
	return v.keepCalls && f.settings.Level != toolchain.BackEndOnly && f.settings.Level != "O0"
}

func (f *cudaFrontEnd) translate(ctx context.Context, pass pass) translation {
	declarations := f.headers + f.declarations
	if pass.keepCalls {
		declarations += cuda.Unfoldable(f.tokens)
	}
	t, ir := f.runClang(ctx, pass, f.tools.FrontEnd, cuda.Unit(declarations, f.text, pass.keepUncalled))
	if ir != "" {
		t.module = cuda.WithAttributes(llvmir.Parse(ir))
	}
	return t
}

// build tries again for as long as there are errors in host code to set aside, and once more if a function was dropped.
func (f *cudaFrontEnd) build(ctx context.Context, v variant, attempt attempt) builds {
	v.keepUncalled = !f.bare && f.mayDropFunction()
	made := attempt(ctx, v)
	for range maxHostRounds {
		if f.host == nil || made.plain.err != nil || !f.setAside(made.plain) {
			break
		}
		f.adoptPruned()
		made = attempt(ctx, v)
	}
	if made = f.restoreKernels(ctx, made, attempt); f.dropsFunctions(made.plain) {
		v.keepUncalled = true
		made = attempt(ctx, v)
	}
	return made
}

// setAside takes out the host code that spoiled a build, and reports whether there was any.
func (f *cudaFrontEnd) setAside(b build) bool {
	if b.final != nil {
		return f.host.SetAsideMisled(hasStandIn(b))
	}
	return b.last().tool == clangTool && f.host.SetAside(message.Clang(b.last().Stderr, f.files, f.settings.Target))
}

// mayDropFunction does not count the functions of headers, which have many that a source does not use.
func (f *cudaFrontEnd) mayDropFunction() bool {
	for name, text := range f.files.Files() {
		if !joined.IsHeader(name) && cuda.MayDropFunction(text) {
			return text == f.source || cuda.MayDropFunction(f.source)
		}
	}
	return false
}

func (f *cudaFrontEnd) isInHeader(d Diagnostic) bool {
	return joined.IsHeader(f.files.Position(d.Line).File)
}

// dropsFunctions reports whether clang left out a function, as C++ does with uncalled static and inline ones.
// Keeping those always would show each inlined helper twice.
func (f *cudaFrontEnd) dropsFunctions(b build) bool {
	if b.keepUncalled || b.final == nil {
		return false
	}
	return f.droppedFunction(b.stages[0].Stderr) || len(b.final.Functions) == 0
}

// droppedFunction reports whether clang tells of a device function that it left out because nothing calls it.
func (f *cudaFrontEnd) droppedFunction(stderr string) bool {
	return cuda.DroppedFunction(stderr) && slices.ContainsFunc(message.Clang(stderr, f.files, f.settings.Target), func(d Diagnostic) bool {
		return cuda.DroppedFunction(d.Message) && !f.isInHeader(d) && (f.host == nil || !f.host.IsHost(d))
	})
}

func (f *cudaFrontEnd) firstCommand(b build) string {
	for name := range f.files.Files() {
		if name != "" && !joined.IsHeader(name) {
			return "" // no command compiles several .cu files as one
		}
	}
	return spell("clang++", toolchain.Driver(f.settingsOf(b.variant)), f.input, "final.ll")
}

func (f *cudaFrontEnd) describe(ctx context.Context, made builds, result *Result) error {
	f.describeFunctions(made, result)
	result.Variables.SetByHost = hostWrites(f.files)
	result.Diagnostics = append(result.Diagnostics, f.missingKernels(result.Signatures)...)
	return f.addLaunches(ctx, result.Signatures)
}
