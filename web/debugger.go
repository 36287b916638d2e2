package web

import (
	"context"
	"errors"
	"net/http"

	"ptxplay/emulate"
	"ptxplay/internal/wire"
	"ptxplay/internal/workbench"
)

// motions are the ways to move, by their names on the wire. A long one gives way to any later request;
// the others always finish, so that no key press is lost.
var motions = map[string]struct {
	motion emulate.Motion
	long   bool
}{
	"step":     {emulate.StepInto, false},
	"continue": {emulate.Continue, true},
}

func mayRunLong(request wire.Request) bool {
	return request.Type == wire.RequestMove && motions[request.Motion].long || request.Type == wire.RequestSeek && request.Step > 0
}

// debugger is one connection's debug session, if it has one.
type debugger struct {
	bench   *workbench.Workbench
	session *workbench.Session
}

func (d *debugger) answer(request queued) (reply wire.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			logPanic(cause)
			d.session = nil
			reply = wire.Reply{Type: wire.ReplyError, Error: internalError}
		}
		reply.ID = request.ID
	}()
	if request.Type == wire.RequestStart {
		// Were the old session to outlive a failed start, moves would show the wrong program's state.
		d.session = nil
	}
	if request.malformed != nil {
		return errorReply(request.malformed)
	}
	if request.Step < 0 {
		return refusal("the step is negative; steps count from 0")
	}
	switch request.Type {
	case wire.RequestStart:
		return d.start(request.ctx, request.Request)
	case wire.RequestMove:
		known, ok := motions[request.Motion]
		if !ok {
			return refusal("unknown motion %.40q; use step or continue", request.Motion)
		}
		return d.advance(request.ctx, func(ctx context.Context) error { return d.session.Move(ctx, known.motion) })
	case wire.RequestSeek:
		return d.seek(request.ctx, request.Step)
	case wire.RequestPause:
		return d.advance(request.ctx, func(context.Context) error { return context.Canceled })
	default:
		return refusal("unknown request type %.40q; use start, move, seek or pause", request.Type)
	}
}

func (d *debugger) start(ctx context.Context, request wire.Request) wire.Reply {
	if request.Document == nil {
		return refusal("start needs a document")
	}
	build, err := d.bench.Build(ctx, *request.Document)
	if errors.Is(err, context.Canceled) {
		return wire.Reply{Type: wire.ReplyCancelled}
	}
	if err != nil {
		return errorReply(err)
	}
	if d.session, err = build.Debug(request.Document.Launch, emulate.Options{Checks: request.Checks}); err != nil {
		reply := errorReply(err)
		if failure := build.Failure(); failure != nil {
			reply.Diagnostics = wire.FromDiagnostics(failure.Diagnostics)
		}
		return reply
	}
	if request.Step == 0 {
		return wire.Reply{Type: wire.ReplyState, State: wire.FromSession(d.session, false)}
	}
	return d.seek(ctx, request.Step)
}

func (d *debugger) seek(ctx context.Context, step int64) wire.Reply {
	return d.advance(ctx, func(ctx context.Context) error { return d.session.Seek(ctx, step) })
}

// advance moves the session and gives its state. A move fails only by being cut short.
func (d *debugger) advance(ctx context.Context, move func(context.Context) error) wire.Reply {
	if d.session == nil {
		return refusal("there is no session; send start first")
	}
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	paused := move(ctx) != nil
	return wire.Reply{Type: wire.ReplyState, State: wire.FromSession(d.session, paused)}
}

func refusal(format string, args ...any) wire.Reply {
	return errorReply(failure(http.StatusBadRequest, format, args...))
}

func errorReply(err error) wire.Reply {
	_, message := explain(err)
	return wire.Reply{Type: wire.ReplyError, Error: message}
}
