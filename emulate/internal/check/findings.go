package check

import (
	"cmp"
	"slices"

	"ptxplay/emulate/internal/machine"
)

// maxFindings is more distinct bugs than anyone reads.
const maxFindings = 100

// findings merges the repeats of each bug.
type findings struct {
	found       []*finding
	places      map[place]*finding
	sourceLines []int
}

type finding struct {
	machine.Finding
	race raceSummary
}

// place is what the repeats of one bug have in common.
type place struct {
	kind        machine.Kind
	line, other int
	format      string
}

// sourceLine is 0 for a PTX line that has none.
func (f *findings) sourceLine(line int) int {
	if line < 1 || line > len(f.sourceLines) {
		return 0
	}
	return f.sourceLines[line-1]
}

// Count is the number of findings.
func (f *findings) Count() int { return len(f.found) }

// Findings gives what has been found so far, in the order of the run.
func (f *findings) Findings() []machine.Finding {
	var all []machine.Finding
	for _, found := range f.found {
		all = append(all, found.Finding)
	}
	slices.SortStableFunc(all, func(a, b machine.Finding) int { return cmp.Compare(a.Step, b.Step) })
	return all
}

// add counts a repeat, and describes only a bug that is new. It gives nil once the list is full.
func (f *findings) add(at place, describe func() machine.Finding) *finding {
	// Source lines are negative, to keep them apart from the PTX lines that stand for themselves.
	line, other := cmp.Or(-f.sourceLine(at.line), at.line), cmp.Or(-f.sourceLine(at.other), at.other)
	at.line, at.other = max(line, other), min(line, other)
	found := f.places[at]
	switch {
	case found != nil:
		found.Count++
	case len(f.found) < maxFindings:
		found = &finding{Finding: describe()}
		f.places[at], f.found = found, append(f.found, found)
	}
	return found
}
