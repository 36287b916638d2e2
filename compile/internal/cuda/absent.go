package cuda

import (
	"cmp"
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
type Skipped map[int]header

type header struct {
	name     string
	isAngled bool
}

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
			skipped[token.Line] = header{name, tokens[i+2].Text == "<"}
		}
	}
	return string(edited), skipped
}

// Explain puts one warning in the place of clang's about skipped headers, and names them where a name is unknown.
// The toolkit's headers get a warning of their own, since pasting is no cure for them.
func (s Skipped) Explain(messages []diag.Diagnostic, offerNVCC func(*diag.Diagnostic)) []diag.Diagnostic {
	var explained []diag.Diagnostic
	ofToolkit, toolkitLine := s.reached(messages, true)
	if ofToolkit != nil {
		d := diag.Diagnostic{Severity: diag.Warning, Line: toolkitLine,
			Message: "compiled without " + strings.Join(ofToolkit, ", ") + ", which clang's headers here lack"}
		offerNVCC(&d)
		explained = append(explained, d)
	}
	names, line := s.reached(messages, false)
	if names != nil {
		d := diag.Diagnostic{Severity: diag.Warning, Line: line, Message: fmt.Sprintf(
			"compiled without %s: file not found. Add it to the files if the kernels need anything from it", strings.Join(names, ", "))}
		// A quoted header is the user's own, so the list of ours is of little help.
		if s[line].isAngled {
			d.Message += ". " + headersHere
		} else {
			d.Details = headersHere
		}
		explained = append(explained, d)
	}
	for _, d := range messages {
		if names != nil && UnknownName(d.Message) != "" {
			d.Message += "; if it comes from " + strings.Join(names, " or ") + ", paste in its definition"
		}
		if !s.isOurs(d) {
			explained = append(explained, d)
		}
	}
	return explained
}

// reached quotes the skipped headers that clang met, either the toolkit's or the others, and gives the line of the first.
func (s Skipped) reached(messages []diag.Diagnostic, ofToolkit bool) (names []string, line int) {
	for _, d := range messages {
		if name := "'" + s[d.Line].name + "'"; s.isOurs(d) && s.ToolkitMayHave(d) == ofToolkit && !slices.Contains(names, name) {
			names, line = append(names, name), cmp.Or(line, d.Line)
		}
	}
	return names, line
}
