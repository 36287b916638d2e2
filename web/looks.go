package web

import "ptxplay/internal/app/wire"

// The looks of one request share the bounds on rows and bytes.
const (
	maxLooks      = 32
	maxLaneRows   = 512
	maxMemoryRead = 1 << 20
)

func (d *debugger) lookAlone(request queued) wire.Reply {
	return d.look([]wire.Look{{Type: request.Type, Span: request.Span, From: request.From, Count: request.Count}})[0]
}

// look answers each by itself, so that one that no longer fits the state spoils no other.
func (d *debugger) look(looks []wire.Look) []wire.Reply {
	var replies []wire.Reply
	rows, bytes := 0, 0
	for _, look := range looks {
		var reply wire.Reply
		switch look.Type {
		case wire.RequestLanes:
			reply = d.lanes(look, maxLaneRows-rows)
		case wire.RequestMemory:
			reply = d.memory(look, maxMemoryRead-bytes)
		default:
			reply = refusal("unknown look type %.40q; use lanes or memory", look.Type)
		}
		replies, rows, bytes = append(replies, reply), rows+len(reply.Rows), bytes+len(reply.Base64)
	}
	return replies
}

func (d *debugger) lanes(look wire.Look, rowsLeft int) wire.Reply {
	if look.Count > rowsLeft {
		return refusal("ask for at most %d rows at a time", maxLaneRows)
	}
	return wire.Reply{Type: wire.ReplyLanes, Rows: d.session.Lanes(look.From, look.Count)}
}

func (d *debugger) memory(look wire.Look, bytesLeft int) wire.Reply {
	if look.Span == nil || look.Span.Size > bytesLeft {
		return refusal("memory needs a span, of at most %d bytes at a time", maxMemoryRead)
	}
	data, err := d.session.Memory(*look.Span)
	if err != nil {
		return refusal("%v", err)
	}
	return wire.Reply{Type: wire.ReplyMemory, Base64: data}
}
