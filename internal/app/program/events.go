package program

import (
	"cmp"
	"time"
)

const (
	// maxEventSize bounds the live events, each of which counts once more for every busy stream that it comes after.
	maxEventSize      = 1 << 17
	disableTimingFlag = 2
)

type event struct {
	flags uint32
	// after is nil until it is recorded.
	after clock
	time  time.Duration
}

func (r *run) event(handle uint64) (*event, error) {
	if e := r.events[handle]; e != nil {
		return e, nil
	}
	return nil, fail(invalidResourceHandle, "its event was never created, or has been destroyed; make one with cudaEventCreate")
}

func (r *run) growEvents(by int) error {
	if r.eventSize += by; r.eventSize > maxEventSize {
		return pastLimit("events", "the program has %d events at once, which is too many; destroy those that it is done with",
			len(r.events))
	}
	return nil
}

func (r *run) createEvent(c *call) error {
	if err := r.growEvents(1); err != nil {
		return err
	}
	handle := r.newHandle()
	r.events[handle] = &event{flags: uint32(c.Args[1])}
	return r.put(c.Args[0], handle)
}

func (r *run) destroyEvent(c *call) error {
	e, err := r.event(c.Args[0])
	if err != nil {
		return err
	}
	delete(r.events, c.Args[0])
	return r.growEvents(-1 - len(e.after))
}

func (r *run) recordEvent(c *call) error {
	e, eventErr := r.event(c.Args[0])
	s, streamErr := r.stream(c.Args[1])
	if err := cmp.Or(eventErr, streamErr); err != nil {
		return err
	}
	// Programs divide by the time between two events, so it is never zero.
	r.process.Advance(time.Microsecond)
	old := len(e.after)
	e.after, e.time = r.mark(s), r.process.Now()
	return r.growEvents(len(e.after) - old)
}

func (r *run) waitForEvent(c *call) error {
	s, streamErr := r.stream(c.Args[0])
	e, eventErr := r.event(c.Args[1])
	if err := cmp.Or(streamErr, eventErr); err != nil {
		return err
	}
	c.enter(Waited, s.String()+" waits for an event").Stream = s.number
	r.follow(s, e.after)
	return nil
}

func (r *run) synchronizeEvent(c *call) error {
	e, err := r.event(c.Args[0])
	if err != nil {
		return err
	}
	c.enter(Waited, "an event")
	return r.wait(e.after)
}

func (r *run) elapsedTime(c *call) error {
	start, startErr := r.event(c.Args[1])
	end, endErr := r.event(c.Args[2])
	switch err := cmp.Or(startErr, endErr); {
	case err != nil:
		return err
	case start.after == nil || end.after == nil:
		return fail(invalidResourceHandle, "one of its events was never recorded; pass both to cudaEventRecord first")
	case (start.flags|end.flags)&disableTimingFlag != 0:
		return fail(invalidResourceHandle, "one of its events was created with cudaEventDisableTiming; leave that flag out")
	}
	r.checkEventIsDone(c, end)
	r.outcome.Timed = true
	return r.put(c.Args[0], float32(float64(end.time-start.time)/float64(time.Millisecond)))
}

// noticeClock finds that host code has read its clock since a launch, which is the other way to time one.
func (r *run) noticeClock() {
	if len(r.outcome.Launches) > 0 && r.process.Now() != r.clock {
		r.outcome.Timed = true
	}
}
