package emulate

import (
	"context"
	"fmt"
	"math"

	"ptxplay/emulate/internal/machine"
	"ptxplay/emulate/internal/timeline"
)

// SchedulerVersion changes whenever a launch would take its steps in another order, so that a step number would name another moment.
const SchedulerVersion = machine.SchedulerVersion

// checkpointBytes is what one session may spend on going back quickly.
const checkpointBytes = 32 << 20

// Session is a run under a debugger. A step number and a thread name a moment in it. It is not safe for concurrent use.
type Session struct {
	timeline *timeline.Timeline
	view     *machine.Machine
	thread   machine.Thread
}

// Debug starts a session at step zero, with thread zero selected. An error means that the launch does not fit.
func (p *Program) Debug(request Launch, options Options) (*Session, error) {
	scout, err := p.start(request, options, true)
	if err != nil {
		return nil, err
	}
	s := &Session{timeline: timeline.New(scout, checkpointBytes)}
	s.view = s.timeline.Before(0).Restore()
	return s, nil
}

// Motion is a way to move through a run.
type Motion int

// The motions.
const (
	// StepInto runs one instruction of the selected thread, and whatever other threads must do first.
	StepInto Motion = iota
	// Continue runs to the end.
	Continue
)

// Seek goes to a step, or to the end if the run is shorter. If the context ends first, the session is at an earlier step.
func (s *Session) Seek(ctx context.Context, step int64) (err error) {
	s.view, err = s.timeline.At(ctx, s.view, max(step, 0))
	return err
}

// Move makes a motion. If the context ends first, the session is part of the way there.
func (s *Session) Move(ctx context.Context, motion Motion) error {
	switch motion {
	case StepInto:
		start := s.view.Step
		return s.advance(ctx, func() bool {
			w := s.warp()
			if w == nil || w.Last[s.thread.Lane()].Step <= start {
				return false
			}
			group := w.GroupOf(s.thread.Lane())
			return group == nil || group.Wait == machine.Ready
		})
	case Continue:
		return s.Seek(ctx, math.MaxInt64)
	default:
		return fmt.Errorf("there is no motion %d", motion)
	}
}

// advance takes steps until a condition holds or the run ends.
func (s *Session) advance(ctx context.Context, arrived func() bool) error {
	for !s.view.Ended {
		if s.view.Step%timeline.Chunk == 0 {
			if err := s.timeline.Explore(ctx, s.view.Step); err != nil {
				return err
			}
		}
		if s.view.Run(s.view.Step + 1); arrived() {
			break
		}
	}
	return s.timeline.Explore(ctx, s.view.Step)
}

// warp is the selected thread's warp, if its block is at hand.
func (s *Session) warp() *machine.Warp {
	if block := s.view.FindBlock(s.thread.Block); block != nil {
		return block.Warps[s.thread.Warp()]
	}
	return nil
}
