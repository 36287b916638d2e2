package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxplay/emulate/internal/lanes"
)

// stallWatch holds the states that a block has given way in since memory last changed.
type stallWatch struct {
	changes int64
	seen    []uint64
	// looping is set once a state has come twice.
	looping bool
}

const watchedStates = 64

// stalled reports whether every resident block has come back to an earlier state with memory unchanged, so that none ever ends.
func (m *Machine) stalled(block *Block) bool {
	watch := &block.watch
	if watch.changes != m.changes {
		*watch = stallWatch{changes: m.changes}
		return false
	}
	state := block.fingerprint()
	watch.looping = watch.looping || slices.Contains(watch.seen, state)
	// The slice is copied, as snapshots share it.
	watch.seen = append([]uint64{state}, watch.seen[:min(len(watch.seen), watchedStates)]...)
	return !slices.ContainsFunc(m.Resident, func(b *Block) bool { return !b.watch.looping || b.watch.changes != m.changes })
}

func (b *Block) fingerprint() uint64 {
	var hash uint64
	mix := func(x uint64) { hash = (hash ^ hash>>29 ^ x) * 0x9e3779b97f4a7c15 }
	mix(uint64(b.turn))
	for _, w := range b.Warps {
		mix(uint64(w.spins))
		for _, group := range w.Groups {
			mix(uint64(group.Mask)<<32 | uint64(group.Op().ID))
			for frame := group.Frame; frame != nil; frame = frame.Caller {
				for i := range frame.storage {
					for lane := range group.Mask.Each() {
						mix(frame.storage[i][lane])
					}
				}
			}
		}
	}
	return hash
}

// maxWaitsListed keeps the message readable for a block of 32 warps.
const maxWaitsListed = 6

func (m *Machine) deadlock(block *Block, reason string) {
	finding := Finding{Kind: Deadlock, Step: m.Step, Count: 1}
	var waits []string
	warpsOf := map[string]lanes.Mask{}
	for _, w := range block.Warps {
		for i := range w.Groups {
			group := &w.Groups[i]
			if finding.Line == 0 {
				finding.Line, finding.Thread = group.Op().Line, Thread{block.Index, w.Index*lanes.Count + group.Mask.First()}
			}
			wait := block.describeWait(w, group)
			if warpsOf[wait] == 0 {
				waits = append(waits, wait)
			}
			warpsOf[wait] |= 1 << w.Index
		}
	}
	for i, wait := range waits {
		waits[i] = fmt.Sprintf("in %s, %s", warpNames(warpsOf[wait]), wait)
	}
	if len(waits) > maxWaitsListed {
		waits = append(waits[:maxWaitsListed], fmt.Sprint("and ", len(waits)-maxWaitsListed, " more"))
	}
	finding.Message = fmt.Sprintf("deadlock in block %s: %s: %s", m.Grid.name(block.Index), reason, strings.Join(waits, "; "))
	m.end(finding)
}

func warpNames(warps lanes.Mask) string { return strings.Replace(warps.String(), "lane", "warp", 1) }

func (b *Block) describeWait(w *Warp, group *Group) string {
	op := group.Op()
	who := fmt.Sprintf("%s at %s (PTX line %d)", group.Mask, op.Name, op.Line)
	switch group.Wait {
	case ForLanes:
		return fmt.Sprintf("%s waiting for %s", who, w.Awaited(group))
	case ForWarps:
		barrier := &b.barriers[group.Ticket]
		if barrier.expected > 0 {
			return fmt.Sprintf("%s waiting at barrier %d, which has %d of its %d threads", who, group.Ticket, barrier.arrivals*lanes.Count, barrier.expected*lanes.Count)
		}
		var absent lanes.Mask
		for _, other := range b.Warps {
			if other.Live != 0 && barrier.waiting>>other.Index&1 == 0 {
				absent |= 1 << other.Index
			}
		}
		return fmt.Sprintf("%s waiting at barrier %d for %s", who, group.Ticket, warpNames(absent))
	default:
		return who + " looping"
	}
}

func groupDigits(n int64) string {
	text := strconv.FormatInt(n, 10)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
