package check

import (
	"cmp"
	"strings"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

const (
	wordBytes = 4
	warpCure  = "__syncwarp (bar.warp.sync)"
	blockCure = "__syncthreads (bar.sync)"
)

// record is one access to a word of shared memory.
type record struct {
	time   uint32
	op     int32
	thread uint16
	// bytes has a bit for each byte of the word that was touched. It is zero in an empty record.
	bytes uint8
	mode  machine.Mode
}

// history keeps a few accesses to a word. Forgetting one can hide a race, but never invents one.
type history [4]record

func (r *record) writes() bool { return r.mode&machine.Writes != 0 }

func (r *record) conflicts(other *record) bool {
	const strong = machine.Atomic | machine.Volatile
	// Two volatile accesses race like plain ones: that is the mistake of assuming that a warp runs in lockstep.
	synchronises := r.mode&strong != 0 && other.mode&strong != 0 && (r.mode|other.mode)&machine.Atomic != 0
	return r.bytes&other.bytes != 0 && (r.writes() || other.writes()) && !synchronises
}

// checkOrder looks for a race, and follows the order that atomics and flags create.
func (k *Checker) checkOrder(c *machine.Context, access *machine.Access) {
	if c.SharedBytes == 0 {
		return
	}
	block, thread, mode := stateOf(c), c.Thread(access.Lane).Index, access.Mode
	if mode&machine.Volatile != 0 && mode&machine.Writes != 0 && block.justFenced(thread) {
		// A volatile store after a fence is the usual way to raise a flag.
		mode |= machine.Atomic
	}
	strong := mode&(machine.Atomic|machine.Volatile) != 0
	if strong && mode&machine.Reads != 0 && mode&machine.Peeks == 0 {
		block.acquire(access.Address, thread)
	}
	if access.Space == machine.Shared {
		k.checkWords(c, block, access, record{time: block.now[thread].time, op: int32(cmp.Or(access.Op, c.Op).ID), thread: uint16(thread), mode: mode})
	}
	if strong && mode&machine.Writes != 0 {
		block.publish(access.Address, thread, mode&machine.Releases != 0)
	}
}

// justFenced reports whether a thread's last synchronisation was a fence.
func (o *order) justFenced(thread int) bool {
	return o.fenced[thread].past != nil && o.fenced[thread].time+1 == o.now[thread].time
}

func (k *Checker) checkWords(c *machine.Context, block *blockState, access *machine.Access, now record) {
	start := int(access.Address - machine.SharedBase)
	for at := start &^ (wordBytes - 1); at < start+access.Size; at += wordBytes {
		from, to := max(start-at, 0), min(start+access.Size-at, wordBytes)
		now.bytes = 1<<to - 1<<from
		word := &block.history[at/wordBytes]
		for i := range word {
			old := &word[i]
			if old.conflicts(&now) && !block.precedes(int(old.thread), old.time, int(now.thread)) && (!old.writes() || !storesTheSame(c, access)) {
				k.reportRace(c, access, old)
				break
			}
		}
		word[block.victim(word, &now)] = now
	}
}

// storesTheSame is for the many correct kernels in which several threads write one value to one place.
func storesTheSame(c *machine.Context, access *machine.Access) bool {
	if access.Mode&machine.Reads != 0 || access.Slots == nil {
		return false
	}
	size := access.Size / len(access.Slots)
	for i, slot := range access.Slots {
		if machine.Load(access.Data[i*size:][:size]) != c.Regs[slot][access.Lane]&(1<<(8*size)-1) {
			return false
		}
	}
	return true
}

// victim picks the record that a new one makes least useful.
func (o *order) victim(word *history, now *record) int {
	best, bestScore := 0, -1
	for i := range word {
		old, score := &word[i], 0
		switch {
		case old.bytes&^now.bytes == 0 && old.bytes != 0 && (now.writes() || !old.writes()) && o.precedes(int(old.thread), old.time, int(now.thread)):
			return i
		case old.bytes == 0:
			score = 3
		case !old.writes() && old.thread/lanes.Count == now.thread/lanes.Count:
			score = 2
		case !old.writes():
			score = 1
		}
		if score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func (k *Checker) reportRace(c *machine.Context, access *machine.Access, old *record) {
	line, otherLine := cmp.Or(access.Op, c.Op).Line, c.Program.Ops[old.op].Line
	other := machine.Thread{Block: c.Block.Index, Index: int(old.thread)}
	finding := k.report(place{kind: machine.Race, line: line, other: otherLine}, func() machine.Finding {
		finding := c.Finding(machine.Race, access.Lane, "%s, which %s %s on PTX line %d, and nothing such as %s orders the two",
			access.Describe(), c.ThreadName(other), old.mode, otherLine, warpCure)
		finding.Line, finding.OtherLine = line, otherLine
		return finding
	})
	// A race between warps decides the advice for all at its place.
	if finding != nil && other.Warp() != c.Warp.Index {
		finding.Message = strings.Replace(finding.Message, warpCure, blockCure, 1)
	}
}
