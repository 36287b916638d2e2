package hostcode

import (
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// spell gives tokens as one line of text.
func spell(tokens ctext.Tokens) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && tokens[i-1].Offset+len(tokens[i-1].Text) < token.Offset {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return strings.ReplaceAll(text.String(), "\n", " ")
}

// qualified is the index at which the name that ends at token i starts, with its namespaces.
func (s *Source) qualified(i int) int {
	for s.word(i-1) == ":" && !s.isColon(i-1) && s.code.At(i-3).IsWord() {
		i -= len("n::")
	}
	return i
}

// mentionAt is a template's name at an index, with the arguments that it is given.
func (s *Source) mentionAt(i, to int) ctext.Tokens {
	end := i + 1
	if s.word(end) == "<" && !s.isRun(end, "<") {
		end = s.skipAngles(end, to)
	}
	return s.code[s.qualified(i):end]
}

// builtInWords mean the same in every scope.
var builtInWords = setOf("bool char short int long signed unsigned float double const true false sizeof size_t " +
	"half __half nv_bfloat16 __nv_bfloat16")

// Instances lists the instances of kernel templates that a source names in words that need no declaration, as k<float, 2>.
func Instances(text string) []string {
	s := read(text, ctext.Scan(text))
	if s == nil {
		return nil
	}
	var found []string
	for i, token := range s.code {
		if !s.kernelTemplates[token.Text] || s.word(i+1) != "<" || s.isRun(i+1, "<") {
			continue
		}
		arguments := s.code[i+1 : s.skipAngles(i+1, min(i+maxInstanceTokens, len(s.code)))]
		if !slices.ContainsFunc(wordsOf(arguments), func(word string) bool { return !builtInWords[word] }) {
			found = append(found, spell(s.code[s.qualified(i):i+1+len(arguments)]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

const maxInstanceTokens = 100
