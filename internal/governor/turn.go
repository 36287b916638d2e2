package governor

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// slice is how long a run keeps its processor while others may be waiting.
	slice = 2 * time.Millisecond
	// After this much running, work counts as long.
	shortWork = 30 * time.Millisecond
	// While short work is about, long work rests this long after each slice, in naps.
	nap, naps = time.Millisecond, 16
)

// turns keeps separate seats for short and for long work. Channels serve their waiters in order.
type turns struct {
	short, long chan struct{}
	// urgent counts the work in progress that is not long: compiles, steps and runs that have just begun.
	urgent *atomic.Int32
}

func newTurns(workers int) turns {
	return turns{make(chan struct{}, workers), make(chan struct{}, max(workers/2, 1)), new(atomic.Int32)}
}

type work struct {
	turns
	lease  *Lease
	refuse context.CancelCauseFunc
	// seat is nil between turns.
	seat   chan struct{}
	since  time.Time
	spent  time.Duration
	isLong bool
}

type workKey struct{}

// Work marks a request as in progress until done is called. Only one goroutine may Pause with the context that it gives,
// which ends with the cause ErrBusy if the lease cannot grow.
func (g *Governor) Work(ctx context.Context, lease *Lease) (working context.Context, done func()) {
	w := &work{turns: g.turns, lease: lease}
	ctx, w.refuse = context.WithCancelCause(ctx)
	g.urgent.Add(1)
	return context.WithValue(ctx, workKey{}, w), func() {
		if w.stand(); !w.isLong {
			g.urgent.Add(-1)
		}
		w.refuse(nil)
	}
}

// Pause is called by the emulator every few microseconds of work, with the bytes that it holds or is about to. It waits
// for the request's turn, and gives the context's error. Outside a server there is nothing to wait for.
func Pause(ctx context.Context, held int) error {
	w, governed := ctx.Value(workKey{}).(*work)
	if !governed || ctx.Err() != nil {
		return ctx.Err()
	}
	if w.seat == nil || time.Since(w.since) >= slice {
		w.nextTurn(ctx)
	}
	if err := w.lease.SetRunning(held); err != nil {
		w.refuse(err)
	}
	return ctx.Err()
}

func (w *work) stand() {
	if w.seat != nil {
		<-w.seat
		w.seat = nil
	}
}

func (w *work) nextTurn(ctx context.Context) {
	if w.seat != nil {
		w.spent += time.Since(w.since)
	}
	// Resting in the seat keeps the other long work waiting too.
	for i := 0; w.seat == w.long && i < naps && w.urgent.Load() > 0; i++ {
		time.Sleep(nap)
	}
	w.stand()
	if !w.isLong && w.spent >= shortWork {
		w.isLong = true
		w.urgent.Add(-1)
	}
	seat := w.short
	if w.isLong {
		seat = w.long
	}
	select {
	case seat <- struct{}{}:
		w.seat, w.since = seat, time.Now()
	case <-ctx.Done():
	}
}
