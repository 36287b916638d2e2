package compile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/catalog"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/spelling"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/similar"
)

var (
	// LLVM takes a declared name that it does not know for a function in another module.
	externalIntrinsic = regexp.MustCompile(`(?m)^\.extern \.func .*?\b(llvm\.[\w.$]+)`)
	refusedIntrinsic  = regexp.MustCompile(`^(?:unknown intrinsic|use of undefined value) '@?(llvm\.[\w.$]+)'`)
)

// unknownIntrinsics returns an error for each llvm.* name that a build shows LLVM not to have.
func (j *job) unknownIntrinsics(b build, located *llvmir.Module) []Diagnostic {
	var matches [][]string
	if !b.succeeded() {
		text, _, _ := message.FirstError(b.last().Stderr)
		matches = refusedIntrinsic.FindAllStringSubmatch(text, 1)
	} else if strings.Contains(b.last().Stdout, ".extern .func") {
		matches = externalIntrinsic.FindAllStringSubmatch(b.last().Stdout, maxNotes)
	}
	names := slices.Clone(j.unknown)
	for _, match := range matches {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	var list []Diagnostic
	for _, name := range names {
		d := j.placeName(name, located)
		d.Message = fmt.Sprintf("LLVM %s has no intrinsic %s", j.info.Version, name)
		if j.major < llvmMajor && slices.Contains(j.standard.intrinsics(), name) {
			d.Message += "; LLVM " + j.standard.info.Version + " has it"
		} else {
			match := catalog.Nearest(slices.Concat(j.intrinsics(), spelling.Intrinsics()), name)
			d.Message += match.Advice()
			if match.Meant != "" && j.module != nil {
				source := regexp.MustCompile(`@`+regexp.QuoteMeta(name)+`(\s*\()`).ReplaceAllString(j.source, "@"+match.Meant+"$1")
				d.Fix = &diag.Fix{Label: "Use " + match.Meant, Patch: document.Patch{Source: &source}}
			}
		}
		list = append(list, d)
		if len(list) == maxSuggestions {
			break
		}
	}
	slices.SortStableFunc(list, func(a, b Diagnostic) int { return a.Line - b.Line })
	return list
}

// declareUnknown notes the intrinsic that an error calls unknown, and declares it so that LLVM reads on to the next.
func (j *job) declareUnknown(complaint string) bool {
	match := refusedIntrinsic.FindStringSubmatch(complaint)
	if match == nil || slices.Contains(j.unknown, match[1]) || len(j.unknown) == maxSuggestions {
		return false
	}
	for _, call := range j.module.Calls() {
		if call.Callee.Name() == match[1] {
			e := j.module.Edit()
			e.Append(fmt.Sprintf("declare %s %s(%s)", call.Type, call.Callee.Text, call.Types()))
			j.module, j.unknown = e.Done(), append(j.unknown, match[1])
			return true
		}
	}
	return false
}

// suggestNames gives the nearest builtin or function of the language to clang's first errors about unknown names.
func (j *job) suggestNames(messages []Diagnostic) {
	suggested := 0
	for i, d := range messages {
		complaint, wrong, proposed := cuda.Suggested(d.Message)
		if wrong == "" {
			continue
		}
		if refusal := hlsl.Absent(wrong); refusal != "" && j.language == document.HLSL {
			messages[i].Message = refusal
			continue
		}
		names := j.libraryNames(wrong, proposed)
		// clang counts only letters, which is fair for the source's own names.
		if proposed != "" && !slices.Contains(names, proposed) {
			continue
		}
		match := j.nearestName(names, wrong)
		if match.Related == nil && proposed != "" {
			match.Related = []string{proposed}
		}
		messages[i].Message = complaint + match.Advice()
		if match.Meant != "" && suggested < maxSuggestions {
			suggested++
			messages[i].Fix = &diag.Fix{Label: "Use " + match.Meant, Patch: document.Patch{Source: new(j.renamed(wrong, match.Meant))}}
		}
	}
}

// libraryNames are those that the source did not define, and that a wrong name may stand for.
func (j *job) libraryNames(wrong, proposed string) []string {
	names := hlsl.Intrinsics
	if j.language == document.CUDA {
		names = cuda.Names()
	}
	// Reading the builtins takes a moment, the first time.
	if strings.Contains(wrong, "nv") || strings.HasPrefix(wrong, "__builtin") {
		names = slices.Concat(names, j.builtins(), spelling.Builtins())
	}
	if strings.HasPrefix(proposed, "__") {
		names = slices.Concat(names, []string{proposed})
	}
	return names
}

// minTellingName is the length from which a name that is not called is unlikely to be a variable of the user's.
const minTellingName = 6

func (j *job) nearestName(names []string, wrong string) similar.Match {
	isCalled := false
	for i, token := range j.tokens {
		isCalled = isCalled || token.Text == wrong && j.tokens.At(i+1).Text == "("
	}
	match := catalog.Nearest(names, wrong)
	switch {
	case isCalled || strings.HasPrefix(wrong, "__"):
		return match
	case len(wrong) >= minTellingName:
		return similar.Match{Meant: match.Meant}
	}
	return similar.Match{}
}

// renamed is the source with a name changed, except in comments and strings.
func (j *job) renamed(from, to string) string {
	var out strings.Builder
	done := 0
	for _, token := range j.tokens {
		if token.Text == from && strings.HasPrefix(j.source[token.Offset:], from) {
			out.WriteString(j.source[done:token.Offset] + to)
			done = token.Offset + len(from)
		}
	}
	return out.String() + j.source[done:]
}

// maxSuggestions bounds the errors that each carry a copy of the source.
const maxSuggestions = 5

// placeName is an error at the first call to a function.
func (j *job) placeName(name string, located *llvmir.Module) Diagnostic {
	for _, f := range cmp.Or(j.module, located).Functions {
		for _, call := range f.Calls() {
			if call.Callee.Name() != name {
				continue
			}
			if j.module == nil {
				return Diagnostic{Severity: diag.Error, Line: located.Locator(cuda.SourceName)(f, call.Instruction)}
			}
			line, column := j.module.Origin(call.Callee.Line, j.module.Column(call.Callee))
			return Diagnostic{Severity: diag.Error, Line: line, Column: column, EndColumn: column + len(call.Callee.Text)}
		}
	}
	return Diagnostic{Severity: diag.Error}
}
