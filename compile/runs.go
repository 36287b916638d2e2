package compile

import (
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/runline"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

func validateFlags(flags []string) error {
	if len(flags) > toolchain.MaxFlags {
		return &RequestError{fmt.Sprintf("there are %d flags, and the limit is %d", len(flags), toolchain.MaxFlags)}
	}
	for _, flag := range flags {
		if !toolchain.IsAllowedFlag(flag) {
			return unknown("flag", flag, toolchain.AllowedFlags())
		}
	}
	return nil
}

// adoptFlags lets a -mtriple flag stand in for the triple of IR, as it does for llc.
func (j *job) adoptFlags(flags []string) {
	for _, flag := range flags {
		switch triple, isTriple := strings.CutPrefix(flag, "-mtriple="); {
		case !isTriple:
			j.settings.Flags = append(j.settings.Flags, flag)
		case j.module != nil:
			j.settings.Triple = triple
		default:
			j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Message: "ignored " + flag + ", which applies only to LLVM IR"})
		}
	}
}

// readRuns reads the RUN: lines of IR, and notes the flags in them that have no effect.
func (j *job) readRuns(given []string) {
	j.runs = runline.Read(j.source, j.settings.Triple, j.targets)
	var named []string
	for _, run := range j.runs {
		ignored := slices.DeleteFunc(slices.Clone(run.Ignored), func(flag string) bool { return slices.Contains(named, flag) })
		if named = append(named, ignored...); len(ignored) > 0 {
			j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Line: run.Line,
				Message: fmt.Sprintf("ignored in this RUN line, since the playground does not offer it: %.400s", strings.Join(ignored, " "))})
		}
	}
	if len(j.runs) == 0 || len(given) > 0 || slices.ContainsFunc(j.runs, func(run Run) bool { return run.Flags == nil }) {
		return
	}
	run := j.runs[max(0, slices.IndexFunc(j.runs, func(run Run) bool { return run.Target.SM == j.settings.Target.SM }))]
	patch := document.Patch{Flags: &run.Flags}
	if run.Target.SM != "" {
		patch.Target = &run.Target
	}
	j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Line: run.Line, Fix: &diag.Fix{Label: "Use this RUN line", Patch: patch},
		Message: "compiled without this RUN line's " + strings.Join(run.Flags, " ")})
}
