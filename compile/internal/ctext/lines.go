package ctext

// LinesWith lists the lines on which a word stands in code. It is empty, not nil, if there are none.
func (ts Tokens) LinesWith(word string) []int {
	lines := []int{}
	for _, token := range ts {
		if token.Text == word {
			lines = append(lines, token.Line)
		}
	}
	return lines
}
