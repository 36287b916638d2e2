package cuda

import (
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// An editor rearranges a source so that clang still finds each token at its line and column.
type editor struct {
	text       []byte
	insertions []insertion
	// ending follows the text.
	ending string
}

type insertion struct {
	before ctext.Token
	text   string
}

// placeOf is the text after which clang counts from a token's line and column.
func placeOf(token ctext.Token) string {
	return fmt.Sprintf("\n#line %d\n%*s", token.Line, token.ByteColumn-1, "")
}

func (e *editor) insert(before ctext.Token, text string) {
	e.insertions = append(e.insertions, insertion{before, text})
}

func (e *editor) blank(token ctext.Token) {
	ctext.Blank(e.text[token.Offset : token.Offset+len(token.Text)])
}

// cut blanks a piece, and returns it in a form that can go anywhere.
func (e *editor) cut(p piece) string {
	from, to := p.span()
	text := placeOf(p.Tokens[0]) + string(e.text[from:to])
	ctext.Blank(e.text[from:to])
	return text
}

func (e *editor) String() string {
	slices.SortStableFunc(e.insertions, func(a, b insertion) int { return a.before.Offset - b.before.Offset })
	var out strings.Builder
	done := 0
	for _, i := range e.insertions {
		fmt.Fprintf(&out, "%s\n#line %d\n%s%s", e.text[done:i.before.Offset], i.before.Line, i.text, placeOf(i.before))
		done = i.before.Offset
	}
	// The last line may end in a backslash.
	return fmt.Sprintf("%s%s\n%s", &out, e.text[done:], e.ending)
}
