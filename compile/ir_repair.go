package compile

import (
	"cmp"
	"fmt"
	"slices"

	"ptxplay/compile/internal/foreign"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/internal/base/diag"
)

// maxRepairs bounds the builds spent on IR from another version of LLVM.
const maxRepairs = 12

// mend changes the module so that LLVM may take it, and reports whether it found a way.
func (f *irFrontEnd) mend(failed build) bool {
	last := failed.last()
	if failed.err != nil || failed.succeeded() || last.input == nil {
		return false
	}
	text, line, offset := message.FirstError(last.Stderr)
	if line > 0 && len(failed.stages) > 1 {
		return false
	}
	if f.declareUnknown(text) {
		return true
	}
	repair, found := foreign.Mend(f.module, foreign.Complaint{Message: text, Token: tokenAt(last.input, line, offset)})
	if !found {
		return false
	}
	f.module = repair.Module
	if repair.Note != "" {
		note := Diagnostic{Severity: diag.Note, Line: line, Message: repair.Note}
		if repair.Risky {
			note.Severity = diag.Warning
		}
		f.notes = append(f.notes, note)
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

// declareUnknown notes the intrinsic that an error calls unknown, and declares it so that LLVM reads on to the next.
func (f *irFrontEnd) declareUnknown(complaint string) bool {
	match := refusedIntrinsic.FindStringSubmatch(complaint)
	if match == nil || slices.Contains(f.unknown, match[1]) || len(f.unknown) == maxSuggestions {
		return false
	}
	for _, call := range f.module.Calls() {
		if call.Callee.Name() == match[1] {
			e := f.module.Edit()
			e.Append(fmt.Sprintf("declare %s %s(%s)", call.Type, call.Callee.Text, call.Types()))
			f.module, f.unknown = e.Done(), append(f.unknown, match[1])
			return true
		}
	}
	return false
}
