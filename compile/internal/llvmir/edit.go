package llvmir

import (
	"cmp"
	"slices"
	"strings"
)

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func replace(ts Tokens, text string) edit { return edit{ts[0].Offset, ts[len(ts)-1].end(), text} }

// apply makes the edits. One that starts inside another is dropped with the text that it meant to change.
func apply(source string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			out.WriteString(source[done:e.start])
			out.WriteString(e.text)
			done = e.end
		}
	}
	out.WriteString(source[done:])
	return out.String()
}
