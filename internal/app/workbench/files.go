package workbench

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/paste"
)

var (
	mainFunction  = regexp.MustCompile(`\b(?:int|int32_t|signed|auto|void|__cdecl|__host__)\s+main\s*\([^;{}]*\{`)
	quotedInclude = regexp.MustCompile(`^\s*#\s*include\s*"([^"]+)"`)
)

// HasMain reports whether a document is a whole program in CUDA.
func HasMain(doc document.Document) bool {
	definesMain := func(file document.File) bool {
		return strings.Contains(file.Source, "main") && mainFunction.MatchString(paste.Code(file.Source))
	}
	return doc.Language == document.CUDA && (definesMain(document.File{Source: doc.Source}) || slices.ContainsFunc(doc.Files, definesMain))
}

// offerMissingFiles gives a fix to each diagnostic about a quoted #include of a file that the document lacks.
func offerMissingFiles(doc document.Document, diagnostics []Diagnostic) {
	if doc.Language != document.CUDA && doc.Language != document.HLSL {
		return
	}
	for i, d := range diagnostics {
		if d.Fix != nil || d.Severity == diag.Note {
			continue
		}
		if name := missingInclude(doc, d.Diagnostic); name != "" {
			diagnostics[i].Fix = &diag.Fix{Label: "Add " + name, Patch: document.Patch{File: name, Source: new("")}}
		}
	}
}

// missingInclude is the name that the file of an #include would have in the document, if the diagnostic is about that.
func missingInclude(doc document.Document, d diag.Diagnostic) string {
	source, _ := doc.SourceOf(d.File)
	included := firstGroup(quotedInclude, lineOf(source, d.Line))
	if included == "" || path.IsAbs(included) || !strings.Contains(d.Message, included) {
		return ""
	}
	includer := d.File
	if includer == "" {
		includer = doc.MainName()
	}
	name := path.Join(path.Dir(includer), included)
	if _, present := doc.SourceOf(name); present || name == doc.MainName() || document.ValidateName(name) != nil {
		return ""
	}
	return name
}

func lineOf(source string, number int) string {
	for line := range strings.Lines(source) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
