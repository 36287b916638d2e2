package ctext

import "strings"

// maxHeaderName is longer than any name of ours or of a document's.
const maxHeaderName = 400

// HeaderAt reads a header's name in quotes or angle brackets, and gives the offset after it.
func HeaderAt(source string, opener Token) (name string, end int) {
	closer := `"`
	if opener.Text == "<" {
		closer = ">"
	} else if !strings.HasPrefix(opener.Text, closer) {
		return "", 0
	}
	start := opener.Offset + 1
	name, _, closed := strings.Cut(source[start:min(start+maxHeaderName, len(source))], closer)
	if !closed || strings.Contains(name, "\n") {
		return "", 0
	}
	return name, start + len(name) + 1
}
