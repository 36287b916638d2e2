package compile

import (
	"context"
	"slices"
	"unicode/utf8"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/keep"
	"ptxplay/compile/internal/linemap"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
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

// callsInIR takes the source as it was written, and the module that it became if it had to be wrapped.
func callsInIR(written, module *llvmir.Module) []sourceCall {
	var calls []sourceCall
	// Wrapping adds no call, so both have the same callees in the same order.
	next, offset, column := 0, 0, 1
	for _, call := range module.Calls() {
		if !keep.Applies(call) {
			continue
		}
		for next < len(written.Tokens)-1 && (written.Tokens[next].Text != call.Callee.Text || written.Tokens[next].Line != call.Callee.Line) {
			next++
		}
		callee := written.Tokens.At(next)
		for _, r := range written.Source[offset:max(offset, callee.Offset)] {
			if column++; r == '\n' {
				column = 1
			}
		}
		next, offset = next+1, max(offset, callee.Offset)
		calls = append(calls, sourceCall{name: call.Callee.Name(), line: call.Callee.Line, column: column + len("@"),
			place: linemap.Place{Line: call.Instruction[0].Line}, ir: call})
	}
	return calls
}

// callsInText leaves out the names that the source defines for itself.
func (j *job) callsInText() []sourceCall {
	var calls []sourceCall
	own := map[string]bool{}
	for i, token := range j.tokens {
		_, isIntrinsic := slices.BinarySearch(hlsl.Intrinsics, token.Text)
		if !cuda.IsBuiltin(token.Text) && (j.language != document.HLSL || !isIntrinsic) {
			continue
		}
		call := sourceCall{name: token.Text, line: token.Line, column: token.Column}
		if token.Directive == 0 {
			call.place = linemap.Place{Line: token.Line, Column: token.ByteColumn}
		}
		// No parameter list is this long, and a bound keeps nested calls from taking quadratic time.
		rest := j.tokens[i+1 : min(i+64, len(j.tokens))]
		switch isCall := rest.At(0).Text == "("; {
		case j.tokens.At(i-1).Text == "define", isCall && rest.At(rest.Skip(0)).Text == "{":
			own[token.Text] = true
		case isCall || token.Directive != 0 && j.tokens.At(i-2).Text != "__has_builtin":
			calls = append(calls, call)
		}
	}
	return slices.DeleteFunc(calls, func(c sourceCall) bool { return own[c.name] })
}

var keepCallsFix = diag.Fix{Label: "Keep calls", Patch: document.Patch{KeepCalls: new(true)}}

// vanishedCalls notes the calls that LLVM folded or dropped. A call with no instruction in the twin may only have
// been moved, or never compiled, so a build that keeps calls must bear it out. Most sources need no such build.
func (j *job) vanishedCalls(ctx context.Context, twin build) []Diagnostic {
	if twin.keepCalls || len(j.calls) == 0 || !twin.succeeded() {
		return nil
	}
	present := linemap.ReadWork(twin.last().Stdout, cuda.SourceName)
	suspects := slices.DeleteFunc(slices.Clone(j.calls), func(c sourceCall) bool { return c.place.Line == 0 || present.At[c.place] != nil })
	if len(suspects) == 0 {
		return nil
	}
	v := twin.variant
	v.keepCalls = true
	if j.anyVersion {
		v.version = j.targets.Versions[len(j.targets.Versions)-1]
	}
	keeping := j.build(ctx, v, true)
	if !keeping.succeeded() {
		return nil
	}
	kept := linemap.ReadWork(keeping.last().Stdout, cuda.SourceName)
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
