package compile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/internal/base/diag"
)

// messages leaves out of clang's messages those about host code, and adds hints to the rest.
func (f *cudaFrontEnd) messages(stderr string, target Target) []Diagnostic {
	messages := slices.DeleteFunc(f.readMessages(stderr, target), f.isUsedOnlyByHost)
	messages = slices.DeleteFunc(messages, func(d Diagnostic) bool { return cuda.DroppedFunction(d.Message) && f.isInHeader(d) })
	if f.host != nil {
		messages = f.withoutHostMessages(messages)
	}
	// An ambiguous operator on __half lists hundreds of these.
	messages = slices.DeleteFunc(messages, func(d Diagnostic) bool { return strings.HasPrefix(d.Message, "built-in candidate") })
	messages = firstErrors(messages)
	texts, original := f.files.Files(), slices.Clone(messages)
	for i, d := range messages {
		at := f.files.Position(d.Line)
		messages[i] = cuda.Hint(d, texts[at.File], at, f.included)
	}
	f.suggestNames(messages, cuda.Names)
	// One offer is enough, and a slip in a name that we have is better mended.
	for i, d := range original {
		if d.Severity == diag.Error && messages[i].Fix == nil && f.skipped.ToolkitMayHave(d) {
			f.offerNVCC(&messages[i])
			break
		}
	}
	return f.skipped.Explain(messages, f.offerNVCC)
}

// maxErrors is as many as clang itself would show.
const maxErrors = 20

func firstErrors(messages []Diagnostic) []Diagnostic {
	count := 0
	for i, d := range messages {
		if d.Severity == diag.Error {
			count++
		}
		if count > maxErrors {
			return messages[:i]
		}
	}
	return messages
}

func (f *cudaFrontEnd) withoutHostMessages(messages []Diagnostic) []Diagnostic {
	// Errors in host code are shown only where they could not be set aside, and nothing else explains the failure.
	explained := slices.ContainsFunc(messages, func(d Diagnostic) bool { return d.Severity == diag.Error && d.Line > 0 && !f.host.IsHost(d) })
	var kept []Diagnostic
	var dropping bool
	for _, d := range messages {
		if d.Severity != diag.Note {
			dropping = f.host.IsHost(d) && (explained || d.Severity != diag.Error)
		}
		if dropping {
			continue
		}
		if cause := f.host.Cause(d); cause != d {
			d.Message += fmt.Sprintf("; its declaration on %s did not compile: %s", f.files.Describe(cause.Line), cause.Message)
		}
		kept = append(kept, d)
	}
	return kept
}

var unusedFunction = regexp.MustCompile(`^unused function '(\w+)'`)

// isUsedOnlyByHost picks out clang's warning of an unused function that host code, now taken out, did call.
func (f *cudaFrontEnd) isUsedOnlyByHost(d Diagnostic) bool {
	match := unusedFunction.FindStringSubmatch(d.Message)
	return f.host != nil && match != nil && slices.ContainsFunc(f.tokens, func(t ctext.Token) bool {
		return t.Text == match[1] && f.host.IsHost(Diagnostic{Line: t.Line, Column: t.Column})
	})
}
