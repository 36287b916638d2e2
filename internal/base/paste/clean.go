// Package paste undoes what saving and copying do to a source, and names the cause when it cannot be undone.
package paste

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"ptxplay/internal/base/document"
)

// The patterns match comments and literals, whose characters are the author's own.
var (
	verbatimInIR = regexp.MustCompile(`;.*|(?s:/\*.*?\*/)|"[^"]*"`)
	verbatimInC  = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|(?s:R"\(.*?\)")|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)'`)
)

// mapCode changes the stretches of a source that are neither comment nor literal.
func mapCode(doc document.Document, change func(code string, offset int) string) string {
	verbatim := verbatimInC
	if doc.Language == document.LLVM {
		verbatim = verbatimInIR
	}
	var out strings.Builder
	done := 0
	for _, span := range verbatim.FindAllStringIndex(doc.Source, -1) {
		out.WriteString(change(doc.Source[done:span[0]], done))
		out.WriteString(doc.Source[span[0]:span[1]])
		done = span[1]
	}
	return out.String() + change(doc.Source[done:], done)
}

// Code is a source in C++ with a space for each comment and literal.
func Code(source string) string { return verbatimInC.ReplaceAllString(source, " ") }

// Clean is the source with plain line ends and with ASCII spaces for the invisible characters in its code.
// Every line keeps its number and every word its column.
func Clean(doc document.Document) string {
	doc.Source = doc.CleanSource()
	if !strings.ContainsFunc(doc.Source, isInvisible) {
		return doc.Source
	}
	return mapCode(doc, func(code string, _ int) string { return plainSpaces(code) })
}

// endOfFile is what old Windows tools put after the last line.
const endOfFile = '\x1a'

func isInvisible(r rune) bool {
	return r == endOfFile || r == '\f' || r == '\v' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || hasNoWidth(r))
}

func hasNoWidth(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Variation_Selector) }

// plainSpaces moves a character of no width to the end of its word, which a space would split.
func plainSpaces(code string) string {
	var out strings.Builder
	inWord, owed := false, 0
	for _, r := range code {
		switch {
		case hasNoWidth(r) && inWord:
			owed++
		case r == '\n':
			out.WriteRune(r)
			inWord, owed = false, 0
		case r == '\t':
			out.WriteString(strings.Repeat(" ", owed) + "\t")
			inWord, owed = false, 0
		case r == ' ' || isInvisible(r):
			out.WriteString(strings.Repeat(" ", owed+1))
			inWord, owed = false, 0
		default:
			out.WriteRune(r)
			inWord = true
		}
	}
	return out.String()
}
