// Package ctext cuts CUDA and HLSL into tokens, so that comments and strings are never taken for code.
// It does not preprocess, and any text gives some result.
package ctext

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Token is a word, number, literal or punctuation character.
type Token struct {
	Text string
	// Offset counts bytes from 0. Line and Column count from 1, columns in code points.
	Offset, Line, Column int
	// ByteColumn is the column as clang counts it.
	ByteColumn int
	// Directive numbers the preprocessor directive that the token is part of, from 1. It is 0 in plain code.
	Directive int
}

// IsWord reports whether the token is an identifier or a keyword.
func (t Token) IsWord() bool {
	return t.Text != "" && isWordByte(t.Text[0]) && !isDigit(t.Text[0]) && !strings.HasSuffix(t.Text, `"`)
}

// Tokens is a run of tokens.
type Tokens []Token

// At returns a token, or the zero Token beyond either end.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// Skip returns the index after token i, or after the whole bracketed group that it opens.
func (ts Tokens) Skip(i int) int {
	depth := 0
	for ; i < len(ts); i++ {
		switch ts[i].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(ts)
}

// Code returns the tokens outside directives.
func (ts Tokens) Code() Tokens {
	code := slices.Grow(Tokens(nil), len(ts))
	for _, token := range ts {
		if token.Directive == 0 {
			code = append(code, token)
		}
	}
	return code
}

// Scan cuts a source into tokens. It counts them first, since a list that grows needs its room twice over.
func Scan(source string) Tokens {
	count := 0
	scan(source, func(Token) { count++ })
	tokens := slices.Grow(Tokens(nil), count)
	scan(source, func(token Token) { tokens = append(tokens, token) })
	return tokens
}

func scan(source string, found func(Token)) {
	line, column, lineStart := 1, 1, 0
	directives, directive := 0, 0
	for start := 0; start < len(source); {
		size, isToken := next(source[start:])
		text := source[start : start+size]
		switch {
		case text == "\n":
			directive = 0
		case text == "#" && directive == 0:
			directives++
			directive = directives
		}
		if isToken {
			found(Token{text, start, line, column, start - lineStart + 1, directive})
		}
		if last := strings.LastIndexByte(text, '\n'); last >= 0 {
			line, column, lineStart = line+strings.Count(text, "\n"), 1, start+last+1
			text = text[last+1:]
		}
		column += utf8.RuneCountInString(text)
		start += size
	}
}

var rawString = regexp.MustCompile(`^(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`)

func next(text string) (size int, isToken bool) {
	switch c := text[0]; {
	case c <= ' ':
		return 1, false
	case c == '\\':
		return len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[1:], "\r"), "\n")), false
	case strings.HasPrefix(text, "//"):
		return untilUnescaped(text, '\n'), false
	case strings.HasPrefix(text, "/*"):
		return after(text, 2, "*/"), false
	case c == '"' || c == '\'':
		if size = untilUnescaped(text, c); size < len(text) && text[size] == c {
			size++
		}
		return size, true
	case !isWordByte(c):
		return 1, true
	}
	for size < len(text) && (isWordByte(text[size]) || isDigit(text[0]) && (text[size] == '\'' || text[size] == '.')) {
		size++
	}
	if strings.HasPrefix(text[size-1:], `R"`) {
		if raw := rawString.FindStringSubmatch(text); raw != nil {
			return after(text, len(raw[0]), ")"+raw[1]+`"`), true
		}
	}
	return size, true
}

// untilUnescaped finds the closer or the line's end, whichever is first.
func untilUnescaped(text string, closer byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer, '\n':
			return i
		}
	}
	return len(text)
}

func after(text string, from int, closer string) int {
	if n := strings.Index(text[from:], closer); n >= 0 {
		return from + n + len(closer)
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// Blank overwrites text with spaces, and keeps its lines.
func Blank(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\r' {
			text[i] = ' '
		}
	}
}

// LaunchAt reports whether the brackets of a kernel's launch open at an index.
func (ts Tokens) LaunchAt(i int) bool {
	return ts.At(i).Text == "<" && ts.At(i+1).Text == "<" && ts.At(i+2).Text == "<" && ts.At(i-1).Text != "operator"
}
