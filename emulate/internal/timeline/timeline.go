// Package timeline gives the machine as it was at any step of a run. One machine scouts ahead, once, and leaves
// checkpoints; every other state is replayed from one of them.
package timeline

import (
	"context"
	"math/bits"
	"sort"

	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/governor"
)

const (
	// firstInterval is the number of steps between checkpoints. It doubles whenever they outgrow their budget.
	firstInterval = 1 << 13
	// A checkpoint looks at all of memory, so there is at most one for this many bytes in each step.
	bytesPerStep = 256
	// Chunk is how many steps are taken between pauses: microseconds of the cheapest, and milliseconds of the dearest.
	Chunk = 1 << 9
	// machines is how many a session holds: the scout, the first checkpoint, the view and the one that explains.
	machines = 4
)

// Timeline is one run.
type Timeline struct {
	// Scout is at the furthest step that anyone has asked for.
	Scout *machine.Machine
	// Budget bounds the bytes of all checkpoints after the first.
	Budget int
	// Progress, if set, hears of each chunk of a long search.
	Progress func(step int64)

	checkpoints []*machine.Snapshot
	interval    int64
	bytes       int
}

// New starts a timeline at a machine's present step.
func New(scout *machine.Machine, budget int) *Timeline {
	interval := max(firstInterval, int64(1)<<bits.Len(uint(scout.Footprint()/bytesPerStep)))
	return &Timeline{Scout: scout, Budget: budget, checkpoints: []*machine.Snapshot{scout.Snapshot(nil)}, interval: interval}
}

// Explore takes the scout to a step, or to the end of the run if that comes first.
func (t *Timeline) Explore(ctx context.Context, step int64) error {
	for !t.Scout.Ended && t.Scout.Step < step {
		if err := t.Pause(ctx, t.Scout.Step); err != nil {
			return err
		}
		last := t.checkpoints[len(t.checkpoints)-1]
		due := (t.Scout.Step/t.interval + 1) * t.interval
		if t.Scout.Run(min(step, due, t.Scout.Step+Chunk)); t.Scout.Step == due && !t.Scout.Ended {
			snapshot := t.Scout.Snapshot(last)
			t.checkpoints, t.bytes = append(t.checkpoints, snapshot), t.bytes+snapshot.Bytes(last)
			t.Trim()
		}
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
func (t *Timeline) Bytes() int { return t.bytes + Footprint(t.Scout) + t.Scout.ObserverBytes() }

// Footprint is what a timeline of a machine holds before its first checkpoint is added.
func Footprint(scout *machine.Machine) int { return machines * scout.Footprint() }

// Before is the last checkpoint at or before a step.
func (t *Timeline) Before(step int64) *machine.Snapshot {
	after := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].Step() > step })
	return t.checkpoints[max(after, 1)-1]
}

// At gives a machine at a step, or at the end of the run if that comes first. It moves from, which may be nil, if that is
// nearer than any checkpoint. If the context ends, the machine is at an earlier step.
func (t *Timeline) At(ctx context.Context, from *machine.Machine, step int64) (*machine.Machine, error) {
	err := t.Explore(ctx, step)
	step = min(step, t.Scout.Step)
	if step == t.Scout.Step && (from == nil || from.Step > step || from.Step < step-firstInterval) {
		return t.Scout.Clone(), err
	}
	if checkpoint := t.Before(step); from == nil || from.Step > step || from.Step < checkpoint.Step() {
		from = checkpoint.Restore()
	}
	for err == nil && !from.Ended && from.Step < step {
		from.Run(min(step, from.Step+Chunk))
		if from.Step < step {
			err = t.Pause(ctx, from.Step)
		}
	}
	return from, err
}

// PauseIsDue is for those who take one step at a time.
func PauseIsDue(m *machine.Machine) bool { return m.Step%Chunk == 0 || m.Strained }

// Pause comes between chunks. It reports progress, lets others have their turn, and gives the context's error.
func (t *Timeline) Pause(ctx context.Context, step int64) error {
	if t.Progress != nil {
		t.Progress(step)
	}
	return governor.Pause(ctx, t.Bytes())
}

// Latest gives the last step, up to a limit, at which a test holds, or -1. The observer, if any, sees the replay.
func (t *Timeline) Latest(ctx context.Context, limit int64, observer machine.Observer, holds func(*machine.Machine) bool) (int64, error) {
	for found := int64(-1); limit >= 0; {
		// Stretches overlap at their ends, as what an observer sees belongs to the step that follows it.
		m := t.Before(limit - 1).Restore()
		start := m.Step
		for m.Observer = observer; ; m.Run(m.Step + 1) {
			if holds(m) {
				found = m.Step
			}
			if m.Step >= limit || m.Ended {
				break
			}
			if PauseIsDue(m) {
				if err := t.Pause(ctx, m.Step); err != nil {
					return -1, err
				}
			}
		}
		if limit = start; found >= 0 || start == 0 {
			return found, nil
		}
	}
	return -1, nil
}

// FinishedBlock gives a block as it ended, or nil if the context ends first. The scout must have seen it end.
func (t *Timeline) FinishedBlock(ctx context.Context, index int) *machine.Block {
	after := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].HasFinished(index) })
	m := t.checkpoints[after-1].Restore()
	for m.Finished == nil || m.Finished.Index != index {
		if m.Run(m.Step + 1); PauseIsDue(m) && t.Pause(ctx, m.Step) != nil {
			return nil
		}
	}
	return m.Finished
}
