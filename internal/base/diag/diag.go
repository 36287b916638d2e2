// Package diag describes problems in a user's text as data.
package diag

import (
	"slices"

	"ptxplay/internal/base/document"
)

// Severity says whether a diagnostic stops the build.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Diagnostic is one message about one place.
type Diagnostic struct {
	Severity Severity
	// Line and Column count from 1, columns in Unicode code points. Zero means unknown.
	Line, Column int
	// EndColumn is the column after the last one meant, or zero.
	EndColumn int
	Message   string
	// Details is for a bug report, and best shown folded away.
	Details string
	// Needs is set when a higher target would cure the problem. It holds only the parts that must rise.
	Needs document.Target
	// Fix is set when one change to the document would cure the problem.
	Fix *Fix
	// Limit is set on an error that is only about the size of the text.
	Limit bool
	// File is empty for the main source.
	File string
}

// Fix is a change to offer in one click.
type Fix struct {
	// Label is the text of a button.
	Label string
	Patch document.Patch
}

// HasErrors reports whether any diagnostic is an error.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}
