package workbench

import (
	"slices"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/paste"
)

// refuseBinary is the build of a document with a file that is not text, or nil.
func refuseBinary(doc document.Document) *Build {
	for _, file := range append([]document.File{{Source: doc.Source}}, doc.Files...) {
		if what := paste.Binary(file.Source); what != "" {
			refusal := diag.Diagnostic{Severity: diag.Error, File: file.Name, Message: what}
			return &Build{Status: CompileError, Target: doc.Target, Diagnostics: []Diagnostic{{Diagnostic: refusal}}}
		}
	}
	return nil
}

// cleaned undoes what saving and copying have done to each file.
func cleaned(doc document.Document) document.Document {
	doc.Source, doc.Files = paste.Clean(doc), slices.Clone(doc.Files)
	for i, file := range doc.Files {
		doc.Files[i].Source = paste.Clean(document.Document{Language: doc.Language, Source: file.Source})
	}
	return doc
}

// explainPaste puts first what went wrong in pasting, if a source gave nothing to run.
func (b *Build) explainPaste(doc document.Document) {
	if b.Status == Limit || b.Status == OK && (b.program == nil || len(b.Functions) > 0 || b.HasMain) {
		return
	}
	cause := causeInPaste(doc, b.Diagnostics)
	if cause == nil {
		return
	}
	if b.Status == OK {
		cause.Severity = diag.Warning
	}
	b.Diagnostics = withCause(cause, b.Diagnostics)
}

// causeInPaste looks at the file that has the first error.
func causeInPaste(doc document.Document, diagnostics []Diagnostic) *paste.Cause {
	first := firstError(diagnostics)
	doc.Source, _ = doc.SourceOf(first.File)
	cause := paste.Explain(doc, first.Line)
	if cause == nil || first.File == "" {
		return cause
	}
	if cause.Fix != nil {
		// The language is the main source's to tell.
		if cause.Fix.Patch.Language != nil {
			return nil
		}
		cause.Fix.Patch.File = first.File
	}
	cause.File = first.File
	return cause
}

func withCause(cause *paste.Cause, diagnostics []Diagnostic) []Diagnostic {
	if cause.Certain {
		diagnostics = nil
	}
	return slices.Insert(diagnostics, 0, Diagnostic{Diagnostic: cause.Diagnostic})
}
