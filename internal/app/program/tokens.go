package program

import (
	"slices"
	"sort"
	"strings"
	"text/scanner"
	"unicode"
)

// sourceFile is C++ cut into words and single marks, without comments, and with a semicolon after each directive.
// That is enough to find names, which only label things.
type sourceFile struct {
	tokens []string
	lines  []int
}

func tokenize(source string) *sourceFile {
	var s scanner.Scanner
	s.Init(strings.NewReader(source))
	s.Mode = scanner.ScanIdents | scanner.ScanChars | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.IsIdentRune = func(c rune, _ int) bool { return isWordRune(c) }
	s.Error = func(*scanner.Scanner, string) {}
	f := &sourceFile{}
	for inDirective := false; s.Scan() != scanner.EOF; {
		if last := len(f.tokens) - 1; inDirective && f.lines[last] != s.Line && f.tokens[last] != `\` {
			f.tokens, f.lines, inDirective = append(f.tokens, ";"), append(f.lines, f.lines[last]), false
		}
		inDirective = inDirective || s.TokenText() == "#"
		f.tokens, f.lines = append(f.tokens, s.TokenText()), append(f.lines, s.Line)
	}
	return f
}

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

func isName(token string) bool {
	return token != "" && isWordRune(rune(token[0])) && !unicode.IsDigit(rune(token[0]))
}

// at gives an empty token outside the file.
func (f *sourceFile) at(i int) string {
	if i < 0 || i >= len(f.tokens) {
		return ""
	}
	return f.tokens[i]
}

// statements gives the range of the tokens of a line, and of the rest of its last statement.
func (f *sourceFile) statements(line int) (first, end int) {
	first, end = sort.SearchInts(f.lines, line), sort.SearchInts(f.lines, line+1)
	for end > first && end < len(f.tokens) && !endsStatement(f.tokens[end-1]) {
		end++
	}
	return first, end
}

func endsStatement(token string) bool {
	return token == ";" || token == "{" || token == "}" || token == ""
}

// arguments gives the tokens of each argument in the parentheses that open at a token.
func (f *sourceFile) arguments(open int) (all [][]string) {
	depth, start := 0, open+1
	for i := open; !slices.Contains([]string{";", ""}, f.at(i)); i++ {
		switch f.tokens[i] {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			if depth--; depth == 0 {
				return append(all, f.tokens[start:i])
			}
		case ",":
			if depth == 1 {
				all, start = append(all, f.tokens[start:i]), i+1
			}
		}
	}
	return nil
}
