package ptx

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	identifier
	// directive is any word that starts with a dot, modifiers included.
	directive
	numeral
	quoted
	punctuation
)

type token struct {
	Span
	kind tokenKind
	text string
}

type lexer struct {
	rest         string
	line, column int
}

var (
	decimalPattern = regexp.MustCompile(`^(\d+\.\d*|\.\d+|\d+)([eE][-+]?\d+)?`)
	stringPattern  = regexp.MustCompile(`^"(?:[^"\\\n]|\\.)*"`)
	// lineMarker matches what a preprocessor or an old compiler leaves behind.
	lineMarker = regexp.MustCompile(`^(#[ \t]*(line\b|\d)|@@DWARF)`)
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$'
}

func wordEnd(text string, from int) int {
	for from < len(text) && isWordByte(text[from]) {
		from++
	}
	return from
}

func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	last := text
	if at := strings.LastIndexByte(text, '\n'); at >= 0 {
		l.line, l.column, last = l.line+strings.Count(text, "\n"), 1, text[at+1:]
	}
	l.column += utf8.RuneCountInString(last)
	return text
}

func (l *lexer) here() Span { return Span{l.line, l.column, l.column + 1} }

func (l *lexer) skipBlanks() {
	for l.rest != "" {
		switch r, size := utf8.DecodeRuneInString(l.rest); {
		case unicode.IsSpace(r):
			l.take(size)
		case strings.HasPrefix(l.rest, "//"), (r == '#' || r == '@') && lineMarker.MatchString(l.rest):
			line, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(line))
		case strings.HasPrefix(l.rest, "/*"):
			length := strings.Index(l.rest[2:], "*/")
			if length < 0 {
				fail(l.here(), "this comment is never closed with */")
			}
			l.take(length + 4)
		default:
			return
		}
	}
}

func (l *lexer) next() token {
	l.skipBlanks()
	span := l.here()
	kind, length := l.measure()
	text := l.take(length)
	span.EndColumn = l.column
	return token{span, kind, text}
}

// measure gives the kind and length of the token at the start of the rest.
func (l *lexer) measure() (tokenKind, int) {
	text := l.rest
	if text == "" {
		return endOfFile, 0
	}
	wordFollows := len(text) > 1 && isWordByte(text[1])
	switch c := text[0]; {
	case isDigit(c):
		return numeral, measureNumeral(text)
	case isWordByte(c), c == '%' && wordFollows:
		return identifier, wordEnd(text, 1)
	case c == '.' && wordFollows:
		return measureDotted(text)
	case c == '"':
		length := len(stringPattern.FindString(text))
		if length == 0 {
			fail(l.here(), "this string is never closed")
		}
		return quoted, length
	case c == '#':
		fail(l.here(), "PTX has no preprocessor of its own; expand this directive first")
	case !strings.ContainsRune(",;:{}[]()<>@!|+-*/%&^~?=", rune(c)):
		r, _ := utf8.DecodeRuneInString(text)
		fail(l.here(), "the character %q (%U) cannot stand outside a comment", r, r)
	}
	if len(text) > 1 && precedences[text[:2]] != 0 {
		return punctuation, 2
	}
	return punctuation, 1
}

func measureNumeral(text string) int {
	end := wordEnd(text, 0)
	if end < len(text) && strings.ContainsRune(".+-", rune(text[end])) {
		return max(end, len(decimalPattern.FindString(text)))
	}
	return end
}

// measureDotted tells the number .5 from the modifiers .2d and .L2::128B.
func measureDotted(text string) (tokenKind, int) {
	end := wordEnd(text, 1)
	if isDigit(text[1]) {
		if length := len(decimalPattern.FindString(text)); length >= end {
			return numeral, length
		}
	}
	for strings.HasPrefix(text[end:], "::") {
		end = wordEnd(text, end+2)
	}
	return directive, end
}
