package compile

import (
	"cmp"

	"ptxplay/compile/internal/foreign"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/internal/base/diag"
)

// maxRepairs bounds the builds spent on IR from another version of LLVM.
const maxRepairs = 12

// mend changes the job's IR so that LLVM may take it, and reports whether it found a way.
func (j *job) mend(failed build) bool {
	last := failed.last()
	if j.module == nil || failed.err != nil || failed.succeeded() || last.input == nil {
		return false
	}
	text, line, offset := message.FirstError(last.Stderr)
	if line > 0 && len(failed.stages) > 1 {
		return false
	}
	if j.declareUnknown(text) {
		return true
	}
	repair, found := foreign.Mend(j.module, foreign.Complaint{Message: text, Token: tokenAt(last.input, line, offset)})
	if !found {
		return false
	}
	j.module = repair.Module
	if repair.Note != "" {
		note := Diagnostic{Severity: diag.Note, Line: line, Message: repair.Note}
		if repair.Risky {
			note.Severity = diag.Warning
		}
		j.notes = append(j.notes, note)
	}
	return true
}

// tokenAt returns the last token that starts on a line, no later than a count of bytes into it.
func tokenAt(m *llvmir.Module, line, offset int) llvmir.Token {
	var found llvmir.Token
	start := -1
	for _, token := range m.Tokens {
		if token.Line != line {
			continue
		}
		if start < 0 {
			start = m.LineStart(token)
		}
		if token.Offset <= start+offset {
			found = token
		}
	}
	return cmp.Or(found, llvmir.Token{Line: line})
}
