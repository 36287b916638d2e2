package diag

// Position is a line of one of a document's files. File is empty for its main source, and Line is 0 where it is unknown.
type Position struct {
	File string
	Line int
}

// LineMap says where each line of PTX came from.
type LineMap struct {
	Lines []int
	// Files is nil where all are of the main source.
	Files []string
}

// At gives the position of a line of PTX, counted from 1.
func (m LineMap) At(ptxLine int) (at Position) {
	if ptxLine >= 1 && ptxLine <= len(m.Lines) {
		at.Line = m.Lines[ptxLine-1]
	}
	if at.Line != 0 && ptxLine <= len(m.Files) {
		at.File = m.Files[ptxLine-1]
	}
	return at
}
