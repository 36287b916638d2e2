package compile

import (
	"context"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/linemap"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/compile/internal/spelling"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

// A clangSource is what the front ends of CUDA and HLSL have in common.
type clangSource struct {
	*request
	sourceOutline
	tokens ctext.Tokens
	// clang is given the declarations, then the text.
	declarations, text string
	spellings          spelling.Set
}

func (f *clangSource) noteIgnoredFlags(flags []string) {
	for _, flag := range flags {
		if isTripleFlag(flag) {
			f.notes = append(f.notes, Diagnostic{Severity: diag.Note, Message: "ignored " + flag + ", which applies only to LLVM IR"})
		}
	}
}

// declareSpellings declares to clang the proposals' builtins that the source calls.
func (f *clangSource) declareSpellings(ctx context.Context, declare func(spelling.Spelling) string) error {
	set, list, err := f.findSpellings(ctx, &f.sourceOutline)
	f.spellings = set
	for _, s := range list {
		f.declarations += declare(s)
	}
	return err
}

// runClang gives a translation that lacks only its module, and the IR for that. The IR is empty if clang failed.
func (f *clangSource) runClang(ctx context.Context, pass pass, command clangCommand, unit string) (translation, string) {
	settings := pass.settings
	settings.Unoptimised = pass.optimise
	s, err := pass.run(ctx, stage{tool: clangTool}, command(settings, pass.twin), unit)
	t := translation{spellings: f.spellings, stages: []stage{s}, err: err}
	switch {
	case err != nil || s.Ending != sandbox.Succeeded:
		return t, ""
	case pass.twin:
		return t, llvmir.Parse(s.Stdout).WithDirectivesOnly()
	}
	return t, s.Stdout
}

type clangCommand func(settings toolchain.Settings, debugInfo bool) sandbox.Command

func (f *clangSource) readMessages(stderr string, target Target) []Diagnostic {
	return slices.DeleteFunc(message.Clang(stderr, f.files, target), f.isAboutOurDeclaration)
}

// isAboutOurDeclaration picks out clang's warning of an unused result, which it would not give for a real builtin.
func (f *clangSource) isAboutOurDeclaration(d Diagnostic) bool {
	return strings.Contains(d.Message, "declared with const attribute") && slices.ContainsFunc(f.calls, func(call sourceCall) bool {
		_, translated := f.spellings[call.name]
		return translated && call.line == d.Line && call.column == d.Column
	})
}

func (f *clangSource) describeFunctions(made builds, result *Result) {
	result.Signatures = signature.OfCUDA(made.plain.final, made.twin.ir(), f.files.Line)
	result.Variables.Returns = byFile(f.files, f.tokens.LinesWith("return"))
}

// callsInText finds the calls to builtins and to a sorted list of intrinsics. It leaves out the names
// that the source defines for itself.
func callsInText(tokens ctext.Tokens, intrinsics []string) []sourceCall {
	var calls []sourceCall
	own := map[string]bool{}
	for i, token := range tokens {
		_, isIntrinsic := slices.BinarySearch(intrinsics, token.Text)
		if !cuda.IsBuiltin(token.Text) && !isIntrinsic {
			continue
		}
		call := sourceCall{name: token.Text, line: token.Line, column: token.Column}
		if token.Directive == 0 {
			call.place = linemap.Place{Line: token.Line, Column: token.ByteColumn}
		}
		// No parameter list is this long, and a bound keeps nested calls from taking quadratic time.
		rest := tokens[i+1 : min(i+64, len(tokens))]
		switch isCall := rest.At(0).Text == "("; {
		case tokens.At(i-1).Text == "define", isCall && rest.At(rest.Skip(0)).Text == "{":
			own[token.Text] = true
		case isCall || token.Directive != 0 && tokens.At(i-2).Text != "__has_builtin":
			calls = append(calls, call)
		}
	}
	return slices.DeleteFunc(calls, func(c sourceCall) bool { return own[c.name] })
}
