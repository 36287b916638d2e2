// Package timeline gives the machine as it was at any step of a run. One machine, the leader, runs ahead, once, and leaves
// checkpoints; every other state is replayed from one of them.
package timeline

import (
	"context"
	"math/bits"
	"sort"

	"ptxplay/emulate/internal/machine"
)

const (
	// firstInterval is the number of steps between checkpoints. It doubles whenever they outgrow their budget.
	firstInterval = 1 << 13
	// A checkpoint looks at all of memory, so there is at most one for this many bytes in each step.
	bytesPerStep = 256
	// Chunk is how many steps are taken between pauses: microseconds of the cheapest, and milliseconds of the dearest.
	Chunk = 1 << 9
	// machines is how many a session holds: the leader, the first checkpoint, the view and the one that explains.
	machines = 4
)

// Timeline is one run.
type Timeline struct {
	// Leader is at the furthest step that anyone has asked for.
	Leader *machine.Machine
	// Budget bounds the bytes of all checkpoints after the first.
	Budget int
	// Progress, if set, hears of each chunk of a long search.
	Progress func(step int64)
	Turn     Turn

	checkpoints []*machine.Snapshot
	interval    int64
	bytes       int
	marks       []mark
	shortcut    shortcut
}

// New starts a timeline at a machine's present step.
func New(leader *machine.Machine, budget int) *Timeline {
	interval := max(firstInterval, int64(1)<<bits.Len(uint(leader.Footprint()/bytesPerStep)))
	checkpoints := []*machine.Snapshot{leader.Snapshot(nil)}
	return &Timeline{Leader: leader, Budget: budget, checkpoints: checkpoints, interval: interval, marks: []mark{{}}}
}

// Explore takes the leader to a step, or to the end of the run if that comes first.
func (t *Timeline) Explore(ctx context.Context, step int64) error {
	for !t.Leader.Ended && t.Leader.Step < step {
		if err := t.Pause(ctx, t.Leader.Step); err != nil {
			return err
		}
		last := t.checkpoints[len(t.checkpoints)-1]
		due := (t.Leader.Step/t.interval + 1) * t.interval
		if t.Leader.Run(min(step, due, t.Leader.Step+Chunk)); t.Leader.Step == due && !t.Leader.Ended {
			snapshot := t.Leader.Snapshot(last)
			t.checkpoints, t.bytes = append(t.checkpoints, snapshot), t.bytes+snapshot.Bytes(last)
			t.Trim()
		}
		t.noteBlocks()
	}
	return nil
}

// Trim drops every other checkpoint until they fit the budget.
func (t *Timeline) Trim() {
	for t.bytes > t.Budget && len(t.checkpoints) > 1 {
		t.interval, t.bytes = 2*t.interval, 0
		kept := []*machine.Snapshot{t.checkpoints[0]}
		for _, snapshot := range t.checkpoints[1:] {
			if snapshot.Step()%t.interval == 0 {
				t.bytes += snapshot.Bytes(kept[len(kept)-1])
				kept = append(kept, snapshot)
			}
		}
		t.checkpoints = kept
	}
}

// Bytes is about what the timeline and the machines made from it hold.
func (t *Timeline) Bytes() int {
	return t.bytes + t.shortcut.bytes + markBytes*len(t.marks) + Footprint(t.Leader) + t.Leader.ObserverBytes()
}

// Footprint is what a timeline of a machine holds before its first checkpoint is added.
func Footprint(leader *machine.Machine) int { return machines * leader.Footprint() }

// Before is the last checkpoint at or before a step.
func (t *Timeline) Before(step int64) *machine.Snapshot {
	after := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].Step() > step })
	return t.checkpoints[max(after, 1)-1]
}

// PauseIsDue is for those who take one step at a time.
func PauseIsDue(m *machine.Machine) bool { return m.Step%Chunk == 0 || m.PausedEarly }

// Pause comes between chunks. It reports progress, lets others have their turn, and gives the context's error.
func (t *Timeline) Pause(ctx context.Context, step int64) error {
	if t.Progress != nil {
		t.Progress(step)
	}
	return Await(ctx, t.Turn, t.Bytes())
}
