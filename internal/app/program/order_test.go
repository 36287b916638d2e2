package program

import (
	"maps"
	"testing"

	"pgregory.net/rapid"
)

// The oracle keeps whole sets of what comes before, and forgets nothing.
func TestClocksAgreeWithSetsOfEarlierWork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &run{defaultStream: &stream{after: clock{}}, order: order{all: clock{}, blocking: clock{}}}
		streams := []*stream{r.defaultStream, r.newStream(), r.newStream(), r.newStream(), r.newStream()}
		streams[3].flags, streams[4].flags = nonBlockingFlag, nonBlockingFlag
		type set = map[*work]bool
		before, waited, inEvent, event := []set{{}, {}, {}, {}, {}}, set{}, set{}, clock{}
		var all []*work
		head := func(i int) set {
			for j := range 3 {
				if i < 3 && (i == 0 || j == 0) {
					maps.Copy(before[i], before[j])
				}
			}
			return before[i]
		}
		for range 40 {
			i := rapid.IntRange(0, 4).Draw(t, "stream")
			switch s := streams[i]; rapid.SampledFrom([]string{"work", "work", "record", "follow", "wait"}).Draw(t, "call") {
			case "work":
				earlier, point := head(i), r.head(s)
				for _, w := range all {
					if point.covers(w) != (earlier[w] || waited[w]) {
						t.Fatalf("%s comes after work %d: %v", s, w.number, point.covers(w))
					}
				}
				w := &work{}
				r.enqueue(s, w)
				earlier[w], all = true, append(all, w)
			case "record":
				event, inEvent = r.mark(s), maps.Clone(head(i))
			case "follow":
				r.follow(s, event)
				maps.Copy(head(i), inEvent)
			case "wait":
				r.complete(r.head(s))
				maps.Copy(waited, head(i))
			}
		}
	})
}
