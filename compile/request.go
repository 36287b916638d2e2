package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/foreign"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/spelling"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

// validate keeps all but known words off the compilers' command lines.
func (c *Compiler) validate(doc Document) error {
	languages := []string{string(document.LLVM), string(document.CUDA), string(document.HLSL), string(document.PTX)}
	switch {
	case !slices.Contains(languages, string(doc.Language)):
		return unknown("language", string(doc.Language), languages)
	case doc.Opt != "" && !slices.Contains(opts, doc.Opt):
		return unknown("opt", doc.Opt, opts)
	case doc.LLVM != "" && toolchain.Major(doc.LLVM) == 0:
		return &RequestError{fmt.Sprintf("unknown llvm %.40q; use a major version, such as %d", doc.LLVM, llvmMajor)}
	case doc.Language == document.PTX || c.tools == nil:
		return nil
	case doc.Target.SM != "" && !slices.Contains(c.targets.SMs, doc.Target.SM):
		return unknown("target.sm", doc.Target.SM, c.targets.SMs)
	case doc.Target.PTX != "" && !slices.Contains(c.targets.Versions, doc.Target.PTX):
		return unknown("target.ptx", doc.Target.PTX, c.targets.Versions)
	}
	return validateFlags(doc.Flags)
}

func unknown(field, value string, choices []string) error {
	return &RequestError{fmt.Sprintf("unknown %s %.40q; use one of %s", field, value, strings.Join(choices, ", "))}
}

func passThrough(doc Document) *Result {
	lines := make([]int, strings.Count(doc.Source, "\n")+1)
	for i := range lines {
		lines[i] = i + 1
	}
	return &Result{Status: StatusOK, PTX: doc.Source, Lines: lines, Target: doc.Target}
}

// A job is one valid request with its defaults filled in.
type job struct {
	*Compiler
	language document.Language
	source   string
	// module is the outline of a source in IR, and nil for any other.
	module *llvmir.Module
	// tokens are those of CUDA or HLSL. clang is given the declarations, then the text.
	tokens             ctext.Tokens
	declarations, text string
	cudaSource
	// bare is set when the source's statements had no function around them, and module or text now has.
	bare      bool
	keepCalls bool
	calls     []sourceCall
	// spellings are the proposals' names to translate.
	spellings spelling.Set
	settings  toolchain.Settings
	runs      []Run
	// anyVersion is set when the PTX version was left to us.
	anyVersion         bool
	notes, unsupported []Diagnostic
	// unknown holds the llvm.* names that LLVM refused, and that module has since had declared.
	unknown []string
	// uncorrected is set when correctTruth could not read the source.
	uncorrected bool
	extracting  sync.Mutex
}

// bareName is the function that is put around bare statements.
const bareName = "statements"

func (c *Compiler) newJob(doc Document) *job {
	sm := cmp.Or(doc.Target.SM, c.info.DefaultSM)
	j := &job{
		Compiler:   c,
		language:   doc.Language,
		source:     strings.TrimPrefix(doc.Source, "\uFEFF"),
		anyVersion: doc.Target.PTX == "",
		settings: toolchain.Settings{
			Triple: toolchain.DefaultTriple,
			Target: Target{SM: sm, PTX: cmp.Or(doc.Target.PTX, c.targets.MinPTX[sm])},
			Level:  cmp.Or(doc.Opt, doc.Language.DefaultOpt()),
		},
	}
	switch doc.Language {
	case document.LLVM:
		written := llvmir.Parse(j.source)
		j.module, j.bare = written.WrapBare(bareName)
		j.calls = callsInIR(written, j.module)
		j.adoptTriple(j.module.Triple)
		j.readRuns(doc.Flags)
	case document.CUDA:
		j.readCUDA(doc.FastMath)
	case document.HLSL:
		j.tokens, j.text = ctext.Scan(j.source), j.source
		j.calls, j.unsupported = j.callsInText(), hlsl.Unsupported(j.tokens)
	}
	j.adoptFlags(doc.Flags)
	j.keepCalls = doc.KeepCalls || j.bare
	return j
}

func (j *job) adoptTriple(triple llvmir.Token) {
	switch name := triple.Name(); {
	case toolchain.IsNVPTX(name):
		j.settings.Triple = name
	case name != "":
		j.module = foreign.UseDeviceLibrary(foreign.Retarget(j.module, j.settings.Triple))
		j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Line: triple.Line,
			Message: fmt.Sprintf("%.80q is not an NVPTX triple; the module was compiled for %s", name, j.settings.Triple)})
	}
}

// refusal is the result of a job that is not worth starting, or nil.
func (j *job) refusal() *Result {
	target := j.settings.Target
	if j.tools == nil || j.module == nil && j.tools.Clang == "" || j.optimises(variant{keepCalls: j.keepCalls}) && j.tools.Opt == "" {
		return refusal(StatusCompileError, target, "%s", j.info.Missing)
	}
	if lowest := j.targets.MinPTX[target.SM]; toolchain.Compare(target.PTX, lowest) < 0 {
		result := refusal(StatusCompileError, target, "%s needs PTX %s; the target is PTX %s", target.SM, lowest, target.PTX)
		result.Diagnostics[0].Needs.PTX = lowest
		if i := slices.IndexFunc(j.runs, func(run Run) bool { return run.Target == target }); i >= 0 {
			result.Diagnostics[0].Line = j.runs[i].Line
		}
		return result
	}
	return nil
}

// optimises reports whether opt runs. For CUDA clang is the optimiser, unless calls must be hidden from that first.
// HLSL always needs its intrinsics inlined.
func (j *job) optimises(v variant) bool {
	optimised := j.settings.Level != toolchain.BackEndOnly
	if j.language == document.CUDA {
		return v.keepCalls && optimised && j.settings.Level != "O0"
	}
	return optimised || j.language == document.HLSL
}

func (j *job) overTime() *Result {
	return refusal(StatusLimit, j.settings.Target, "compiling took longer than the limit of %v; simplify the source or lower the optimisation", j.limits.Time)
}
