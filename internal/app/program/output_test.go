package program

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ptxplay/internal/app/host"
)

func TestOutputComesAsWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, sent := rapid.String().Draw(t, "text")+rapid.SampledFrom([]string{"", "\xe2\x82"}).Draw(t, "end"), ""
		o := &output{room: len(text), onEvent: func(e Event) {
			if sent += e.Stdout; !utf8.ValidString(e.Stdout) && sent != text {
				t.Fatalf("an event has %q", e.Stdout)
			}
		}}
		for rest := []byte(text); len(rest) > 0; {
			size := rapid.IntRange(1, min(len(rest), 5)).Draw(t, "size")
			o.write(host.Stdout, rest[:size])
			rest = rest[size:]
		}
		if kept, _ := o.finish(); kept != text || sent != text {
			t.Fatalf("kept %q and sent %q", kept, sent)
		}
	})
}
