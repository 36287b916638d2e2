package cuda

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/internal/base/diag"
)

// clangsHeader matches the headers that come with clang and suit device code.
var clangsHeader = regexp.MustCompile(`^(?:__\w+|float|iso646|limits|std(?:align|arg|bool|def|int|noreturn)|(?:gpu|nvptx)intrin)\.h$`)

// Skipped holds, by line, the headers that a source includes and is compiled without.
type Skipped map[int]string

// SkipIncludes does without the headers that we lack, since most serve host code alone. It makes each such #include
// a #warning, which is as long, so that clang tells which of them the source's conditions reach.
func SkipIncludes(text string, tokens ctext.Tokens) (string, Skipped) {
	edited, skipped := []byte(text), Skipped{}
	for i, token := range tokens {
		word := tokens.At(i + 1)
		if token.Text != "#" || word.Text != "include" || !strings.HasPrefix(text[word.Offset:], word.Text) {
			continue
		}
		if name, _ := ctext.HeaderAt(text, tokens.At(i+2)); name != "" && name[0] != '/' && !clangsHeader.MatchString(name) {
			copy(edited[word.Offset:], "warning")
			skipped[token.Line] = name
		}
	}
	return string(edited), skipped
}

// Explain puts one warning in the place of clang's about skipped headers, and names them where a name is unknown.
func (s Skipped) Explain(messages []diag.Diagnostic) []diag.Diagnostic {
	isOurs := func(d diag.Diagnostic) bool { return s[d.Line] != "" && strings.HasSuffix(d.Message, "[-W#warnings]") }
	first := slices.IndexFunc(messages, isOurs)
	if first < 0 {
		return messages
	}
	var names []string
	for _, d := range messages {
		if isOurs(d) {
			names = append(names, "'"+s[d.Line]+"'")
		}
	}
	list := strings.Join(names, ", ")
	explained := []diag.Diagnostic{{Severity: diag.Warning, Line: messages[first].Line, Message: fmt.Sprintf(
		"compiled without %s: file not found. Paste in any macro or declaration that the kernels need from there. %s", list, headersHere)}}
	for _, d := range messages {
		if UnknownName(d.Message) != "" {
			d.Message += "; if it comes from " + strings.Join(names, " or ") + ", paste in its definition"
		}
		if !isOurs(d) {
			explained = append(explained, d)
		}
	}
	return explained
}
