package document

// Moment is a place in a run. It holds only while the PTX and the scheduler are those that it was made with.
type Moment struct {
	Step      int64  `json:"step,omitempty"`
	Thread    Thread `json:"thread,omitzero"`
	PTXHash   string `json:"ptxHash,omitempty"`
	Scheduler int    `json:"scheduler,omitempty"`
	// Launch counts the launches of a program from 1. It is 0 for a lone launch.
	Launch int `json:"launch,omitempty"`
}

// Thread is a block in the grid and a thread in that block, both linear with x fastest.
type Thread struct {
	Block int `json:"block"`
	Index int `json:"index"`
}

// Breakpoints are lines of the source and of the PTX.
type Breakpoints struct {
	Source []int `json:"source,omitempty"`
	PTX    []int `json:"ptx,omitempty"`
	// Files has those in the other files, by name.
	Files map[string][]int `json:"files,omitempty"`
}

// Count is how many there are in all.
func (b Breakpoints) Count() int {
	count := len(b.Source) + len(b.PTX)
	for _, lines := range b.Files {
		count += len(lines)
	}
	return count
}
