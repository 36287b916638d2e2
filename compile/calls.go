package compile

import (
	"context"
	"slices"
	"unicode/utf8"

	"ptxplay/compile/internal/linemap"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
)

// A sourceCall is a call to an intrinsic or a builtin, as the source spells it.
type sourceCall struct {
	name         string
	line, column int
	// place is where line information puts the call's instructions. It is zero for a call in a macro.
	place linemap.Place
	// ir is set for a source in IR.
	ir llvmir.Call
}

func (c sourceCall) diagnostic(severity diag.Severity, text string) Diagnostic {
	return Diagnostic{Severity: severity, Line: c.line, Column: c.column, EndColumn: c.column + utf8.RuneCountInString(c.name), Message: text}
}

var keepCallsFix = diag.Fix{Label: "Keep calls", Patch: document.Patch{KeepCalls: new(true)}}

// vanishedCalls notes the calls that LLVM folded or dropped. A call with no instruction in the twin may only have
// been moved, or never compiled, so a build that keeps calls must bear it out. Most sources need no such build.
func (p *pipeline) vanishedCalls(ctx context.Context, twin build) []Diagnostic {
	calls := p.front.outline().calls
	if twin.keepCalls || len(calls) == 0 || !twin.succeeded() {
		return nil
	}
	present := linemap.ReadWork(twin.last().Stdout, p.files.Line)
	suspects := slices.DeleteFunc(slices.Clone(calls), func(c sourceCall) bool { return c.place.Line == 0 || present.At[c.place] != nil })
	if len(suspects) == 0 {
		return nil
	}
	v := twin.variant
	v.keepCalls = true
	if p.anyVersion {
		v.version = p.targets.Versions[len(p.targets.Versions)-1]
	}
	keeping := p.build(ctx, v, true, &sandbox.Meter{})
	if !keeping.succeeded() {
		return nil
	}
	kept := linemap.ReadWork(keeping.last().Stdout, p.files.Line)
	var notes []Diagnostic
	for _, call := range suspects {
		lost := slices.ContainsFunc(kept.At[call.place], func(opcode string) bool { return present.Count[opcode] < kept.Count[opcode] })
		if lost && len(notes) < maxNotes {
			note := call.diagnostic(diag.Note, "this call to "+call.name+" left no instruction: LLVM worked out its result, or dropped it as unused")
			note.Fix = &keepCallsFix
			notes = append(notes, note)
		}
	}
	return notes
}
