// Package timeline gives the machine as it was at any step of a run. One machine scouts ahead, once, and leaves
// checkpoints; every other state is replayed from one of them.
package timeline

import (
	"context"
	"sort"

	"ptxplay/emulate/internal/machine"
)

const (
	// firstInterval is the number of steps between checkpoints. It doubles whenever they outgrow their budget.
	firstInterval = 1 << 13
	// Chunk is how many steps are taken between looks at the context.
	Chunk = 1 << 13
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
	return &Timeline{Scout: scout, Budget: budget, checkpoints: []*machine.Snapshot{scout.Snapshot(nil)}, interval: firstInterval}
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

// Bytes is what the checkpoints after the first hold.
func (t *Timeline) Bytes() int { return t.bytes }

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
	if checkpoint := t.Before(step); from == nil || from.Step > step || from.Step < checkpoint.Step() {
		from = checkpoint.Restore()
	}
	for err == nil && !from.Ended && from.Step < step {
		from.Run(min(step, from.Step+Chunk))
		if from.Step < step {
			err = ctx.Err()
		}
	}
	return from, err
}

// Pause comes between chunks. It reports progress, and gives the context's error.
func (t *Timeline) Pause(ctx context.Context, step int64) error {
	if t.Progress != nil {
		t.Progress(step)
	}
	return ctx.Err()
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
			if m.Step%Chunk == 0 {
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

// FinishedBlock gives a block as it ended. The scout must have seen it end.
func (t *Timeline) FinishedBlock(index int) *machine.Block {
	after := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].HasFinished(index) })
	m := t.checkpoints[after-1].Restore()
	for m.Finished == nil || m.Finished.Index != index {
		m.Run(m.Step + 1)
	}
	return m.Finished
}
