package web

import (
	"context"
	"errors"

	"ptxplay/emulate"
	"ptxplay/internal/app/wire"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/governor"
)

// maxKeptDocument bounds what an evicted session still holds. One with a larger document is disconnected, and the client
// starts it again.
const maxKeptDocument = 256 << 10

// debugger is one connection's debug session, if it has one.
type debugger struct {
	*server
	client string
	lease  *governor.Lease
	// turn is that of the request being answered.
	turn    *governor.Turn
	send    func(wire.Reply)
	hangUp  func()
	session *workbench.Session
	sent    sentRegisters
	// origin is what starts the session again after an eviction. It is nil while there is none.
	origin *origin
}

type origin struct {
	document document.Document
	checks   bool
	// bytes is what the document takes.
	bytes  int
	step   int64
	thread emulate.Thread
}

func (d *debugger) answer(request queued) (reply wire.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			logPanic(cause)
			d.forget()
			reply = wire.Reply{Type: wire.ReplyError, Error: internalError}
		}
		reply.ID = request.ID
	}()
	ctx, cancel := context.WithTimeout(request.ctx, d.limits.Time)
	defer cancel()
	ctx, d.turn = d.governor.Work(ctx, d.lease)
	defer d.turn.Done()
	if request.ctx = ctx; d.session != nil {
		d.session.SetTurn(d.turn)
	}
	reply = d.dispatch(request)
	if d.session == nil {
		d.lease.Release()
		return reply
	}
	d.origin.step, d.origin.thread = d.session.Moment()
	if errors.Is(context.Cause(ctx), governor.ErrBusy) || d.lease.SetRunning(d.session.Bytes()+d.sent.bytes()) != nil {
		d.evict()
		d.lease.Release()
		return errorReply(governor.ErrBusy)
	}
	return reply
}

func (d *debugger) forget() {
	d.session, d.origin, d.sent = nil, nil, sentRegisters{}
	d.lease.Release()
}

// evict gives the session's memory to others. It also runs on their goroutines, while this connection's is parked.
func (d *debugger) evict() {
	if d.session, d.sent = nil, (sentRegisters{}); d.origin != nil && d.origin.bytes > maxKeptDocument {
		d.origin = nil
		d.hangUp()
	}
}

// open makes the session from its origin, at step 0. The reply, if there is one, says why it could not.
func (d *debugger) open(ctx context.Context) *wire.Reply {
	build, err := d.build(ctx, d.client, d.lease, d.origin.document)
	if err == nil {
		err = d.lease.Grow(d.origin.bytes)
	}
	if err == nil {
		d.session, err = build.Debug(ctx, d.origin.document.Launch, emulate.Options{Checks: d.origin.checks, Turn: d.turn})
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(ctx), governor.ErrBusy):
		return new(errorReply(governor.ErrBusy))
	case errors.Is(err, context.Canceled):
		return &wire.Reply{Type: wire.ReplyCancelled}
	}
	reply := errorReply(err)
	if build != nil && build.Failure() != nil {
		reply.Diagnostics = wire.FromDiagnostics(build.Failure().Diagnostics)
	}
	return &reply
}

// replay brings an evicted session back to its moment.
func (d *debugger) replay(ctx context.Context) *wire.Reply {
	if refused := d.open(ctx); refused != nil {
		return refused
	}
	if d.goTo(ctx, d.origin.step, &d.origin.thread) != nil || d.session.Recall(ctx) != nil {
		d.session = nil
		return new(refusal("the session had to make room for others, and replaying it was cut short; send start again"))
	}
	return nil
}

func (d *debugger) goTo(ctx context.Context, step int64, thread *emulate.Thread) error {
	if err := d.session.Explore(ctx, lookahead); err != nil {
		return err
	}
	err := d.session.Seek(ctx, step)
	if thread != nil {
		// The launch may have shrunk since the thread was chosen, and then thread 0 will do.
		_ = d.session.Select(*thread)
	}
	return err
}
