package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/diag"
	"ptxplay/internal/document"
)

// validate keeps all but known words off the compilers' command lines.
func (c *Compiler) validate(doc Document) error {
	languages := []string{string(document.LLVM), string(document.CUDA), string(document.PTX)}
	switch {
	case !slices.Contains(languages, string(doc.Language)):
		return unknown("language", string(doc.Language), languages)
	case doc.Opt != "" && !slices.Contains(opts, doc.Opt):
		return unknown("opt", doc.Opt, opts)
	case doc.Language == document.PTX || c.tools == nil:
		return nil
	case doc.Target.SM != "" && !slices.Contains(c.targets.SMs, doc.Target.SM):
		return unknown("target.sm", doc.Target.SM, c.targets.SMs)
	case doc.Target.PTX != "" && !slices.Contains(c.targets.Versions, doc.Target.PTX):
		return unknown("target.ptx", doc.Target.PTX, c.targets.Versions)
	}
	return nil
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
	source string
	// module is the source's outline, or nil for CUDA.
	module   *llvmir.Module
	settings toolchain.Settings
	// anyVersion is set when the PTX version was left to us.
	anyVersion bool
	notes      []Diagnostic
}

func (c *Compiler) newJob(doc Document) *job {
	sm := cmp.Or(doc.Target.SM, defaultSM)
	j := &job{
		Compiler:   c,
		source:     strings.TrimPrefix(doc.Source, "\uFEFF"),
		anyVersion: doc.Target.PTX == "",
		settings: toolchain.Settings{
			Triple: toolchain.DefaultTriple,
			Target: Target{SM: sm, PTX: cmp.Or(doc.Target.PTX, c.targets.MinPTX[sm])},
			Level:  cmp.Or(doc.Opt, "O2"),
		},
	}
	if doc.Language == document.LLVM {
		j.module = llvmir.Parse(j.source)
		j.settings.Level = cmp.Or(doc.Opt, toolchain.BackEndOnly)
		j.adoptTriple(j.module.Triple)
	}
	return j
}

func (j *job) adoptTriple(triple llvmir.Token) {
	switch name := triple.Name(); {
	case toolchain.IsNVPTX(name):
		j.settings.Triple = name
	case name != "":
		j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Line: triple.Line,
			Message: fmt.Sprintf("%.80q is not an NVPTX triple; the module was compiled for %s", name, j.settings.Triple)})
	}
}

// refusal is the result of a job that is not worth starting, or nil.
func (j *job) refusal() *Result {
	target := j.settings.Target
	if j.tools == nil || j.module == nil && j.tools.Clang == "" || j.optimises() && j.tools.Opt == "" {
		return refusal(StatusCompileError, target, "%s", j.info.Missing)
	}
	if lowest := j.targets.MinPTX[target.SM]; toolchain.Compare(target.PTX, lowest) < 0 {
		result := refusal(StatusCompileError, target, "%s needs PTX %s; the target is PTX %s", target.SM, lowest, target.PTX)
		result.Diagnostics[0].Needs.PTX = lowest
		return result
	}
	return nil
}

// optimises reports whether opt runs. For CUDA, clang is the optimiser.
func (j *job) optimises() bool { return j.module != nil && j.settings.Level != toolchain.BackEndOnly }

func (j *job) overTime() *Result {
	return refusal(StatusLimit, j.settings.Target, "compiling took longer than the limit of %v; simplify the source or lower the optimisation", j.limits.Time)
}
