package compile

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/message"
	"ptxplay/internal/base/diag"
)

// maxHostRounds bounds the builds that are spent on setting host code aside. One error can lead to another, from an
// initialiser to its declaration and on to a launch.
const maxHostRounds = 12

// A cudaSource is what a job knows of a source in CUDA, beyond its tokens.
type cudaSource struct {
	// included holds the headers of ours that it names, and headers the parts of them that it needs.
	included map[string]bool
	headers  string
	// host is nil for a source without host code.
	host    *hostcode.Source
	skipped cuda.Skipped
	// unpruned is the text with its host code.
	unpruned string
	// restored holds the instances of kernel templates that were put back after their host code was set aside.
	restored []string
}

func (j *job) readCUDA(fastMath bool) {
	if fastMath {
		j.settings = j.settings.WithFastMath()
	}
	j.tokens = ctext.Scan(j.source)
	j.text, j.included = cuda.TakeIncludes(j.source, j.tokens)
	if j.text, j.bare = cuda.WrapBare(j.text, j.tokens, bareName); !j.bare {
		j.unpruned, j.skipped = cuda.SkipIncludes(j.text, j.tokens)
		j.host = hostcode.Prune(j.unpruned, j.tokens)
		if slices.ContainsFunc(j.tokens, func(t ctext.Token) bool { return t.Text == "__global__" || t.Text == "__device__" }) {
			j.text = j.unpruned
		}
	}
	j.calls = j.callsInText()
	if j.host == nil {
		j.headers = cuda.Headers(j.tokens, j.included)
		return
	}
	j.adoptPruned()
	if j.host.Line > 0 {
		j.notes = append(j.notes, Diagnostic{Severity: diag.Note, Line: j.host.Line, Message: "host code is not run or checked, " +
			"so its copies do not happen; a kernel's launch is proposed from the constants in it"})
	}
}

func (j *job) adoptPruned() {
	j.text = j.host.Text()
	j.headers = cuda.Headers(ctext.Scan(j.text), j.included)
}

// buildDeviceSide is buildBoth, over again for as long as there are errors in host code to set aside.
func (j *job) buildDeviceSide(ctx context.Context, v variant) (plain, twin build) {
	plain, twin = j.buildBoth(ctx, v)
	for range maxHostRounds {
		if j.host == nil || plain.err != nil || !j.setAside(plain) {
			break
		}
		j.adoptPruned()
		plain, twin = j.buildBoth(ctx, v)
	}
	return j.restoreKernels(ctx, plain, twin)
}

// setAside takes out the host code that spoiled a build, and reports whether there was any.
func (j *job) setAside(b build) bool {
	if b.final != nil {
		return j.host.SetAsideMisled(hasStandIn(b))
	}
	return b.last().tool == frontEnd && j.host.SetAside(message.Clang(b.last().Stderr, j.source, j.settings.Target))
}

// aboutDeviceSide leaves out of clang's messages those about host code, and adds hints to the rest.
func (j *job) aboutDeviceSide(messages []Diagnostic) []Diagnostic {
	if j.host != nil {
		messages = j.withoutHostMessages(messages)
	}
	// An ambiguous operator on __half lists hundreds of these.
	messages = slices.DeleteFunc(messages, func(d Diagnostic) bool { return strings.HasPrefix(d.Message, "built-in candidate") })
	messages = firstErrors(messages)
	for i, d := range messages {
		messages[i] = cuda.Hint(d, j.source, j.included)
	}
	j.suggestNames(messages)
	return j.skipped.Explain(messages)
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

func (j *job) withoutHostMessages(messages []Diagnostic) []Diagnostic {
	// Errors in host code are shown only where they could not be set aside, and nothing else explains the failure.
	explained := slices.ContainsFunc(messages, func(d Diagnostic) bool { return d.Severity == diag.Error && d.Line > 0 && !j.host.IsHost(d) })
	var kept []Diagnostic
	var dropping bool
	for _, d := range messages {
		if d.Severity != diag.Note {
			dropping = j.host.IsHost(d) && (explained || d.Severity != diag.Error)
		}
		if dropping {
			continue
		}
		if cause := j.host.Cause(d); cause != d {
			d.Message += fmt.Sprintf("; its declaration on line %d did not compile: %s", cause.Line, cause.Message)
		}
		kept = append(kept, d)
	}
	return kept
}

var unusedFunction = regexp.MustCompile(`^unused function '(\w+)'`)

// isUsedOnlyByHost picks out clang's warning of an unused function that host code, now taken out, did call.
func (j *job) isUsedOnlyByHost(d Diagnostic) bool {
	match := unusedFunction.FindStringSubmatch(d.Message)
	return j.host != nil && match != nil && slices.ContainsFunc(j.tokens, func(t ctext.Token) bool {
		return t.Text == match[1] && j.host.IsHost(Diagnostic{Line: t.Line, Column: t.Column})
	})
}

// droppedFunction reports whether clang tells of a device function that it left out because nothing calls it.
func (j *job) droppedFunction(stderr string) bool {
	return cuda.DroppedFunction(stderr) && slices.ContainsFunc(message.Clang(stderr, j.source, j.settings.Target), func(d Diagnostic) bool {
		return cuda.DroppedFunction(d.Message) && (j.host == nil || !j.host.IsHost(d))
	})
}
