package program

import (
	"sync"
	"unicode/utf8"

	"ptxplay/internal/app/host"
)

// output keeps what a program prints, and passes events on one at a time.
type output struct {
	mutex   sync.Mutex
	onEvent func(Event)
	// room is what may still be kept.
	room           int
	stdout, stderr outputStream
}

type outputStream struct {
	kept []byte
	// partial is the start of a character, which waits for its rest so that every event is whole text.
	partial []byte
}

func (o *output) send(event Event) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.sendLocked(event)
}

func (o *output) sendLocked(event Event) {
	if o.onEvent != nil && event != (Event{}) {
		o.onEvent(event)
	}
}

func (o *output) write(to host.Stream, data []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if to == host.Stderr {
		o.sendLocked(Event{Stderr: o.add(&o.stderr, data)})
	} else {
		o.sendLocked(Event{Stdout: o.add(&o.stdout, data)})
	}
}

// add gives the text that is now complete.
func (o *output) add(s *outputStream, data []byte) string {
	fits := min(len(data), o.room)
	s.kept, o.room = append(s.kept, data[:fits]...), o.room-fits
	s.partial = append(s.partial, data...)
	whole := len(s.partial)
	for i := whole - 1; i >= 0 && i > whole-utf8.UTFMax; i-- {
		if utf8.RuneStart(s.partial[i]) && !utf8.FullRune(s.partial[i:]) {
			whole = i
			break
		}
	}
	text := string(s.partial[:whole])
	s.partial = append(s.partial[:0], s.partial[whole:]...)
	return text
}

// finish sends what was held back, and gives all that was kept.
func (o *output) finish() (stdout, stderr string) {
	o.send(Event{Stdout: string(o.stdout.partial)})
	o.send(Event{Stderr: string(o.stderr.partial)})
	return string(o.stdout.kept), string(o.stderr.kept)
}
