package web

import (
	"sync"
	"time"

	"ptxplay/internal/app/program"
	"ptxplay/internal/app/wire"
)

// eventInterval is how long a program's events gather, so that one that prints in a loop sends few messages.
const eventInterval = 50 * time.Millisecond

// eventSender turns a program's events into the messages that come before a request's answer.
// It holds its lock while it sends, so a program waits for a slow client.
type eventSender struct {
	id   int64
	send func(wire.Reply)

	mutex    sync.Mutex
	timer    *time.Timer
	output   []outputChunk
	entries  []wire.TimelineEntry
	progress *wire.Progress
}

type outputChunk struct {
	stream string
	text   []byte
}

func newEventSender(id int64, send func(wire.Reply)) *eventSender {
	return &eventSender{id: id, send: send}
}

func (e *eventSender) phase(phase string) {
	e.gather(func() { e.progress = &wire.Progress{Phase: phase} })
}

func (e *eventSender) add(event program.Event) {
	e.gather(func() {
		switch {
		case event.Stdout != "":
			e.write("stdout", event.Stdout)
		case event.Stderr != "":
			e.write("stderr", event.Stderr)
		case event.Entry != nil:
			e.entries = append(e.entries, wire.FromEntry(*event.Entry))
		case event.Progress != nil:
			e.progress = &wire.Progress{Phase: wire.PhaseRunning, Launch: event.Progress.Launch, Kernel: event.Progress.Kernel}
		}
	})
}

// addProgress passes over what a program prints and does, as when it runs again only to reach a launch.
func (e *eventSender) addProgress(event program.Event) {
	if event.Progress != nil {
		e.add(event)
	}
}

func (e *eventSender) gather(change func()) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	change()
	if e.timer == nil {
		e.timer = time.AfterFunc(eventInterval, e.flush)
	}
}

func (e *eventSender) write(stream, text string) {
	if len(e.output) == 0 || e.output[len(e.output)-1].stream != stream {
		e.output = append(e.output, outputChunk{stream: stream})
	}
	last := &e.output[len(e.output)-1]
	last.text = append(last.text, text...)
}

// flush sends what has gathered. After the last event, it leaves nothing to be sent behind the answer.
func (e *eventSender) flush() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.timer != nil {
		e.timer.Stop()
	}
	if e.progress != nil {
		e.send(wire.Reply{ID: e.id, Type: wire.ReplyProgress, Progress: e.progress})
	}
	for _, chunk := range e.output {
		e.send(wire.Reply{ID: e.id, Type: wire.ReplyOutput, Stream: chunk.stream, Text: string(chunk.text)})
	}
	if len(e.entries) > 0 {
		e.send(wire.Reply{ID: e.id, Type: wire.ReplyTimeline, Entries: e.entries})
	}
	e.timer, e.progress, e.output, e.entries = nil, nil, nil, nil
}
