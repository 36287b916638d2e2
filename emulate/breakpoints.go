package emulate

import (
	"ptxplay/emulate/internal/passes"
	"ptxplay/internal/base/diag"
)

// Position is a line of a source file.
type Position = diag.Position

// PassStarts gives the PTX lines at which passes over some source lines start, so that Breakpoints there stop once in each,
// also in an unrolled loop. It goes by Options.SourceLines, and by the Places that package compile gives with them.
func (s *Session) PassStarts(sourceLines []Position, places []int) (starts []int) {
	for _, function := range s.view.Program.Functions {
		if len(function.Ops) == 0 {
			continue
		}
		finder := passes.New(function, s.lines, places)
		for _, line := range sourceLines {
			starts = append(starts, finder.Starts(line)...)
		}
	}
	return starts
}
