package compile

import (
	"slices"
	"strings"

	"ptxplay/compile/internal/catalog"
	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/spelling"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/similar"
)

// suggestNames gives the nearest builtin or function of the language to clang's first errors about unknown names.
func (f *clangSource) suggestNames(messages []Diagnostic, language func() []string) {
	suggested := 0
	for i, d := range messages {
		complaint, wrong, proposed := cuda.Suggested(d.Message)
		if wrong == "" {
			continue
		}
		names := f.libraryNames(language(), wrong, proposed)
		// clang counts only letters, which is fair for the source's own names.
		if proposed != "" && !slices.Contains(names, proposed) {
			continue
		}
		match := f.nearestName(names, wrong)
		if match.Related == nil && proposed != "" {
			match.Related = []string{proposed}
		}
		messages[i].Message = complaint + match.Advice()
		if match.Meant != "" && suggested < maxSuggestions {
			suggested++
			file := f.files.Position(d.Line).File
			patch := document.Patch{File: file, Source: new(renamed(f.files.Files()[file], wrong, match.Meant))}
			messages[i].Fix = &diag.Fix{Label: "Use " + match.Meant, Patch: patch}
		}
	}
}

// libraryNames are those that the source did not define, and that a wrong name may stand for.
func (f *clangSource) libraryNames(names []string, wrong, proposed string) []string {
	// Reading the builtins takes a moment, the first time.
	if strings.Contains(wrong, "nv") || strings.HasPrefix(wrong, "__builtin") {
		names = slices.Concat(names, f.builtins(), spelling.Builtins())
	}
	if strings.HasPrefix(proposed, "__") {
		names = slices.Concat(names, []string{proposed})
	}
	return names
}

// minTellingName is the length from which a name that is not called is unlikely to be a variable of the user's.
const minTellingName = 6

func (f *clangSource) nearestName(names []string, wrong string) similar.Match {
	isCalled := false
	for i, token := range f.tokens {
		isCalled = isCalled || token.Text == wrong && f.tokens.At(i+1).Text == "("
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

// renamed is a source with a name changed, except in comments and strings.
func renamed(source, from, to string) string {
	var out strings.Builder
	done := 0
	for _, token := range ctext.Scan(source) {
		if token.Text == from && strings.HasPrefix(source[token.Offset:], from) {
			out.WriteString(source[done:token.Offset] + to)
			done = token.Offset + len(from)
		}
	}
	return out.String() + source[done:]
}
