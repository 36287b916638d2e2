// Package message turns what LLVM's tools print into diagnostics that speak of the user's source alone.
package message

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"ptxplay/internal/base/diag"
)

const (
	maxDiagnostics = 100
	maxLength      = 2000
)

// crashReport starts what LLVM prints after a fatal error: its arguments and its stack.
var crashReport = regexp.MustCompile(`(?m)^(PLEASE submit a bug report|Stack dump)`)

func beforeCrashReport(stderr string) string {
	if at := crashReport.FindStringIndex(stderr); at != nil {
		return stderr[:at[0]]
	}
	return stderr
}

var outOfMemory = regexp.MustCompile(`(?m)^(LLVM ERROR: out of memory|terminate called .*bad_alloc)`)

// OutOfMemory reports whether a tool that crashed did so for lack of memory.
func OutOfMemory(stderr string) bool { return outOfMemory.MatchString(stderr) }

// placed makes a diagnostic at LLVM's line and byte column, which it recounts in code points.
func placed(sourceLines []string, line, column string, severity diag.Severity, text string) diag.Diagnostic {
	d := unplaced(severity, text)
	number, _ := strconv.Atoi(line)
	if number < 1 || number > len(sourceLines) {
		return d
	}
	d.Line = number
	if offset, _ := strconv.Atoi(column); offset > 0 {
		content := sourceLines[number-1]
		d.Column = utf8.RuneCountInString(content[:min(offset-1, len(content))]) + 1
	}
	return d
}

func unplaced(severity diag.Severity, text string) diag.Diagnostic {
	if len(text) > maxLength {
		text = text[:maxLength] + "…"
	}
	return diag.Diagnostic{Severity: severity, Message: strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")}
}

func severityOf(word string) diag.Severity {
	switch word {
	case "warning":
		return diag.Warning
	case "note", "remark":
		return diag.Note
	}
	return diag.Error
}

// keeps reports whether there is room for a diagnostic. A flood of warnings must not hide the first error.
func keeps(list []diag.Diagnostic, severity diag.Severity) bool {
	return len(list) < maxDiagnostics || severity == diag.Error && !diag.HasErrors(list)
}
