package check

import (
	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

const (
	wordBytes = 4
	// maxChannels bounds the words that are told apart. The rest share one channel, which can hide a race but never invents one.
	maxChannels  = 1 << 15
	channelBytes = 32
)

// channels holds, for each word that was written by an atomic or volatile access, what that hands to those who read it.
type channels struct {
	words    map[uint64]*clock
	overflow *clock
}

func (s *channels) bytes(of *clocks) int {
	bytes := len(s.words)*channelBytes + of.weigh(s.overflow)
	for _, handed := range s.words {
		bytes += of.weigh(handed)
	}
	return bytes
}

// write hands a clock on. An update keeps what earlier writes handed on, and a store of the whole word ends that.
func (s *channels) write(of *clocks, access *machine.Access, handed *clock) {
	replaces := access.Mode&machine.Reads == 0 && access.Size >= wordBytes
	for word := access.Address / wordBytes; word*wordBytes < access.Address+uint64(access.Size); word++ {
		old, known := s.words[word]
		switch {
		case !known && handed == nil:
		case !known && len(s.words) == maxChannels:
			s.overflow = of.join(s.overflow, handed)
		case s.words == nil:
			s.words = map[uint64]*clock{word: handed}
		case replaces:
			s.words[word] = handed
		default:
			s.words[word] = of.join(old, handed)
		}
	}
}

// read gives what an access is handed, and whether that may be too much.
func (s *channels) read(of *clocks, access *machine.Access) (handed *clock, shared bool) {
	for word := access.Address / wordBytes; s.words != nil && word*wordBytes < access.Address+uint64(access.Size); word++ {
		own, known := s.words[word]
		if !known {
			own, shared = s.overflow, shared || s.overflow != nil
		}
		handed = of.join(handed, own)
	}
	return handed, shared
}

// channelsOf gives the channels that an access reaches, by scope. Shared and global addresses never coincide.
func (r *races) channelsOf(o *order, access *machine.Access) (reached [scopes]*channels) {
	reached[toBlock] = &o.channels
	if access.Space == machine.Global && access.Mode&machine.BlockScope == 0 {
		reached[toGrid] = &r.channels
	}
	return reached
}

// publish is an atomic or volatile write. It hands on all of the thread's past if it releases, and else what was fenced.
func (r *races) publish(o *order, thread int, access *machine.Access) {
	known, lane := o.knowledgeOf(thread), thread%lanes.Count
	first := agent(thread - lane)
	for to, channels := range r.channelsOf(o, access) {
		if channels == nil {
			continue
		}
		at := known.fenced[to]
		if access.Mode&machine.Releases != 0 {
			at, o.handedOver = moment{known.past, o.time}, true
		}
		handed := o.with(nil, o.threads+first, lanes.Only(lane), at)
		if access.Mode&machine.ReleasesCopies != 0 {
			handed = o.with(handed, o.copies+first, lanes.Only(lane), moment{time: o.time})
		}
		channels.write(o.clocks, access, handed)
	}
}

// acquire is an atomic or volatile read. What it is handed is visible already, so it needs no fence to be handed on.
func (r *races) acquire(o *order, thread int, access *machine.Access) {
	for from, channels := range r.channelsOf(o, access) {
		if channels == nil {
			continue
		}
		handed, shared := channels.read(o.clocks, access)
		if shared {
			r.unchecked = tooManyFlags
		}
		if handed == nil {
			continue
		}
		known := &o.own(thread / lanes.Count)[thread%lanes.Count]
		known.past = o.join(known.past, handed)
		for to := range from + 1 {
			known.fenced[to].past = o.join(known.fenced[to].past, handed)
		}
	}
}
