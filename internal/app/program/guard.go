package program

import (
	"context"
	"regexp"
	"slices"

	"ptxplay/emulate"
	"ptxplay/internal/app/host"
	"ptxplay/internal/base/document"
)

// With checks, the managed and pinned memory of pending work is closed to host code, which shows where that uses it too soon.

// partlyOpen stands for an allocation of which host code has opened some pages by touching them.
const partlyOpen = host.ReadWrite + 1

func (r *run) sharedAmong(stretches []emulate.Stretch) map[*allocation]host.Access {
	shared := map[*allocation]host.Access{}
	for _, s := range stretches {
		a := r.allocationAt(s.Address)
		if a == nil || !a.isShared() || len(shared) == maxPending {
			continue
		}
		if _, known := shared[a]; s.Written {
			shared[a] = host.NoAccess
		} else if !known {
			shared[a] = host.ReadOnly
		}
	}
	return shared
}

// guard brings the protection of memory up to date.
func (r *run) guard() {
	if !r.pendingChanged {
		return
	}
	r.pendingChanged = false
	wanted := map[*allocation]host.Access{}
	for _, w := range r.pending {
		for a, access := range w.shared {
			if other, known := wanted[a]; a.freedAt == nil && (!known || access < other) {
				wanted[a] = access
			}
		}
	}
	for a := range r.closed {
		if _, stays := wanted[a]; !stays {
			r.process.Protect(a.address, a.size, host.ReadWrite)
		}
	}
	for a, access := range wanted {
		if old, wasClosed := r.closed[a]; !wasClosed || old != access {
			r.process.Protect(a.address, a.size, access)
		}
	}
	r.closed = wanted
}

// Touch hears that host code has used a closed page, which is then open.
func (r *run) Touch(_ context.Context, process *host.Process, touch host.Fault) error {
	a := r.allocationNear(touch.Address)
	if _, closed := r.closed[a]; !closed {
		return nil
	}
	r.closed[a] = partlyOpen
	for _, w := range slices.Backward(r.pending) {
		// Host code may poll a flag that a kernel sets with an atomic or a volatile store.
		use, conflicts := w.conflict(emulate.Stretch{Address: touch.Address, Size: 1, Written: touch.Write, Atomic: r.mayPoll()})
		if _, guarded := w.shared[a]; conflicts && guarded && !r.hostFunction.covers(w) {
			_, at := r.locate(touch.Stack)
			r.find(Unsynchronized, at, w.at, "host code %s %s, which %s %s, with nothing to wait for that; call %s first",
				verbOf(touch.Write), a.item(touch.Address), w.nameFrom(at), verbOf(use.Written), waitFor(w))
			// Its other pages, and the program's end, would only tell the same.
			w.makesResult = false
			process.Protect(a.address, a.size, host.ReadWrite)
			break
		}
	}
	return nil
}

// pollingWords are those without which host code has no volatile or atomic access. A kernel's atomicAdd is not among them.
var pollingWords = regexp.MustCompile(`\b(volatile|atomic|atomic_\w+|__atomic_\w+|__sync_\w+)\b`)

func mayPoll(doc document.Document) bool {
	return pollingWords.MatchString(doc.Source) ||
		slices.ContainsFunc(doc.Files, func(file document.File) bool { return pollingWords.MatchString(file.Source) })
}
