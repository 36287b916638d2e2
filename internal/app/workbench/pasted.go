package workbench

import (
	"slices"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/paste"
)

// refuseBinary is the build of a source that is not text, or nil.
func refuseBinary(doc document.Document) *Build {
	what := paste.Binary(doc.Source)
	if what == "" {
		return nil
	}
	return &Build{Status: CompileError, Target: doc.Target, Diagnostics: []Diagnostic{{Diagnostic: diag.Diagnostic{Severity: diag.Error, Message: what}}}}
}

// explainPaste puts first what went wrong in pasting, if a source gave nothing to run.
func (b *Build) explainPaste(doc document.Document) {
	if b.Status == Limit || b.Status == OK && (b.program == nil || len(b.Functions) > 0) {
		return
	}
	errorLine := 0
	if at := slices.IndexFunc(b.Diagnostics, func(d Diagnostic) bool { return d.Severity == diag.Error }); at >= 0 {
		errorLine = b.Diagnostics[at].Line
	}
	cause := paste.Explain(doc, errorLine)
	if cause == nil {
		return
	}
	if b.Status == OK {
		cause.Severity = diag.Warning
	}
	if cause.Certain {
		b.Diagnostics = nil
	}
	b.Diagnostics = slices.Insert(b.Diagnostics, 0, Diagnostic{Diagnostic: cause.Diagnostic})
}
