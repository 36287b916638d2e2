package check

import (
	"iter"
	"slices"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

// clock holds, for each thread of a block, the latest of its times that is known to lie in the past.
// A clock that a thread holds never changes, so all who leave a barrier together share one.
type clock []uint32

func (c clock) same(other clock) bool {
	return len(c) == len(other) && (len(c) == 0 || &c[0] == &other[0])
}

// threads is some lanes of one warp.
type threads struct {
	first int
	mask  lanes.Mask
}

func threadsOf(c *machine.Context, mask lanes.Mask) threads {
	return threads{c.Warp.Index * lanes.Count, mask}
}

func (t threads) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for lane := range t.mask.Each() {
			if !yield(t.first + lane) {
				return
			}
		}
	}
}

// moment is a thread's time, and all that came before it.
type moment struct {
	time uint32
	past clock
}

// gathering collects the pasts of threads that meet, or that have released through one location.
type gathering struct {
	joined clock
	// absorbed is the last clock joined. Neighbours nearly always bring the same.
	absorbed clock
	// frozen means that threads hold joined, so a change must copy it first.
	frozen bool
}

func (g *gathering) thaw(size int) {
	if g.joined == nil {
		g.joined = make(clock, size)
	} else if g.frozen {
		g.joined = slices.Clone(g.joined)
	}
	g.frozen = false
}

func (g *gathering) absorb(past clock) {
	if past == nil || past.same(g.absorbed) || past.same(g.joined) {
		return
	}
	g.thaw(len(past))
	for thread, time := range past {
		g.joined[thread] = max(g.joined[thread], time)
	}
	g.absorbed = past
}

func (g *gathering) add(thread int, at moment) {
	g.absorb(at.past)
	if g.joined[thread] < at.time {
		g.thaw(len(at.past))
		g.joined[thread] = at.time
	}
}

func (g *gathering) snapshot() clock {
	g.frozen = true
	return g.joined
}

// maxChannels bounds the locations that carry order. Past it they share one, which can hide a race but never invent one.
const maxChannels = 256

// order is the happens-before relation among the threads of a block.
type order struct {
	now []moment
	// fenced is each thread's moment at its last fence, which a later atomic write publishes.
	fenced   []moment
	barriers [16]gathering
	exited   gathering
	channels map[uint64]*gathering
	overflow gathering
	// lastJoin spares the lanes of a warp from each joining the same two clocks.
	lastJoin struct{ own, other, result clock }
}

func newOrder(count int) order {
	o := order{now: make([]moment, count), fenced: make([]moment, count), channels: map[uint64]*gathering{}}
	start := make(clock, count)
	for thread := range o.now {
		o.now[thread] = moment{1, start}
	}
	return o
}

// precedes reports whether what one thread did at some time is ordered before what another does now.
func (o *order) precedes(earlier int, time uint32, thread int) bool {
	return earlier == thread || time <= o.now[thread].past[earlier]
}

func (o *order) arrive(at *gathering, who threads) {
	for thread := range who.each() {
		at.add(thread, o.now[thread])
		o.now[thread].time++
	}
}

// depart is for threads that have arrived, whose own pasts the gathering therefore holds.
func (o *order) depart(from *gathering, who threads) {
	for thread := range who.each() {
		o.now[thread].past = from.snapshot()
	}
}

func (o *order) exit(who threads) { o.arrive(&o.exited, who) }

func (o *order) fence(who threads) {
	for thread := range who.each() {
		o.fenced[thread] = o.now[thread]
		o.now[thread].time++
	}
}

// publish hands a thread's past to whoever later reads a location: all of it with release, and else up to its last fence.
func (o *order) publish(address uint64, thread int, releases bool) {
	at := o.fenced[thread]
	if releases {
		at = o.now[thread]
		o.now[thread].time++
	}
	if at.past == nil {
		return
	}
	if o.channels[address] == nil && len(o.channels) < maxChannels {
		o.channels[address] = &gathering{}
	}
	o.channel(address).add(thread, at)
}

func (o *order) channel(address uint64) *gathering {
	if channel := o.channels[address]; channel != nil {
		return channel
	}
	return &o.overflow
}

func (o *order) acquire(address uint64, thread int) {
	own, other, last := o.now[thread].past, o.channel(address).snapshot(), &o.lastJoin
	if other == nil || other.same(last.other) && own.same(last.result) {
		return
	}
	if !own.same(last.own) || !other.same(last.other) {
		joined := gathering{joined: slices.Clone(own)}
		joined.absorb(other)
		last.own, last.other, last.result = own, other, joined.joined
	}
	o.now[thread].past = last.result
}
