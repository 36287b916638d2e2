package program

import (
	"cmp"
	"slices"
	"sort"

	"ptxplay/emulate"
	"ptxplay/internal/base/diag"
)

// These bound the work that is held against what follows. Forgetting some can hide a finding, but never invents one.
const maxPending, maxPendingStretches = 256, 1 << 17

func (w *work) touch(stretches []emulate.Stretch) {
	slices.SortFunc(stretches, func(a, b emulate.Stretch) int { return cmp.Compare(a.Address, b.Address) })
	w.touched = stretches
}

func (w *work) nameFrom(at diag.Position) string { return w.name + onLine(w.at, at) }

func endOf(s emulate.Stretch) uint64 { return s.Address + uint64(s.Size) }

// overlapping gives the stretches of the work that may share bytes with another.
func (w *work) overlapping(other emulate.Stretch) []emulate.Stretch {
	rest := w.touched[sort.Search(len(w.touched), func(i int) bool { return endOf(w.touched[i]) > other.Address }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Address >= endOf(other) })]
}

// conflict finds a use by the work whose order with another use matters.
func (w *work) conflict(other emulate.Stretch) (emulate.Stretch, bool) {
	for _, own := range w.overlapping(other) {
		if (own.Written || other.Written) && (!own.Atomic || !other.Atomic) && endOf(own) > other.Address {
			return own, true
		}
	}
	return emulate.Stretch{}, false
}

func verbOf(written bool) string {
	if written {
		return "writes"
	}
	return "reads"
}

func (r *run) addPending(w *work) {
	if !r.options.Checks {
		return
	}
	r.pending, r.pendingChanged = append(r.pending, w), true
	stretches := 0
	for _, p := range r.pending {
		stretches += len(p.touched)
	}
	for len(r.pending) > maxPending || stretches > maxPendingStretches {
		stretches -= len(r.pending[0].touched)
		r.pending[0].touched = nil
		r.pending = r.pending[1:]
	}
	w.shared = r.sharedAmong(w.touched)
}

func (r *run) dropDone() {
	for _, w := range r.pending {
		if w.isDone() {
			w.touched = nil
		}
	}
	r.pending, r.pendingChanged = slices.DeleteFunc(r.pending, (*work).isDone), true
}

// checkConflicts holds new work against that of other streams which it does not come after.
func (r *run) checkConflicts(w *work, after clock) {
	for _, earlier := range slices.Backward(r.pending) {
		if after.covers(earlier) {
			continue
		}
		for _, use := range w.touched {
			other, conflicts := earlier.conflict(use)
			// Benchmarks let launches overwrite one scratch buffer at once, and use none of it.
			if !conflicts || use.Written && other.Written && !w.isTransfer && !earlier.isTransfer {
				continue
			}
			r.find(Unsynchronized, w.at, earlier.at, "%s, in %s, %s %s, which %s %s in %s, and nothing orders the two; "+
				"use one stream, or cudaStreamWaitEvent",
				w.name, w.stream, verbOf(use.Written), r.itemText(max(use.Address, other.Address)),
				earlier.nameFrom(w.at), verbOf(other.Written), earlier.stream)
			return
		}
	}
}

func (r *run) itemText(address uint64) string {
	if a := r.allocationNear(address); a != nil {
		return a.item(address)
	}
	return "memory"
}

func waitFor(w *work) string {
	if w.stream.number == 0 {
		return "cudaDeviceSynchronize()"
	}
	return "cudaStreamSynchronize on its stream"
}

func (r *run) checkEventIsDone(c *call, e *event) {
	for _, w := range slices.Backward(r.pending) {
		if e.after.covers(w) {
			r.find(Unsynchronized, c.at, w.at, "%s comes with nothing to wait for %s, so a GPU may give cudaErrorNotReady; "+
				"call cudaEventSynchronize on the later event first", c.Name, w.nameFrom(c.at))
			return
		}
	}
}

// checkEnd is for a program that has ended by itself. Lost output is explained even without checks.
func (r *run) checkEnd() {
	const message = "the program ends with nothing to wait for %s, so %s; call %s before it ends"
	const lostOutput = "what that printed is lost, as on a GPU"
	if len(r.unshown) > 0 {
		w := r.unshown[len(r.unshown)-1].work
		if r.options.Checks {
			r.find(Unsynchronized, w.at, nowhere, message, w.name, lostOutput, waitFor(w))
		} else {
			r.diagnose(diag.Warning, w.at, message, w.name, lostOutput, waitFor(w))
		}
		return
	}
	for _, w := range slices.Backward(r.pending) {
		if w.makesResult {
			r.find(Unsynchronized, w.at, nowhere, message, w.name, "a GPU may never finish it", waitFor(w))
			return
		}
	}
}
