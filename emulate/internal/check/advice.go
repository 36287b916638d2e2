package check

import (
	"fmt"

	"ptxplay/emulate/internal/machine"
)

// raceSummary is what all the races at one place have shown. The advice must cure the widest of them.
type raceSummary struct {
	// example describes the first.
	example  string
	distance distance
	// contested is set if several threads write one place from one instruction, and fenced if a fence seems to stand for a barrier.
	contested, fenced bool
	inFlight, scoped  bool
}

func (r *races) report(v *visit, old *record, contested bool) {
	c, otherLine := v.context, v.context.Program.Ops[old.op()].Line
	found := r.add(place{kind: machine.Race, line: c.Op.Line, other: otherLine}, func() machine.Finding {
		finding := c.Finding(machine.Race, v.Lane, "%s", r.describe(v, old, otherLine))
		finding.OtherLine = otherLine
		return finding
	})
	if found == nil {
		return
	}
	before, summary := found.race, &found.race
	if found.Count == 1 {
		summary.example = found.Message
		summary.inFlight = old.mode()&machine.Async != 0
		summary.scoped = old.mode()&strong != 0 && v.mode()&strong != 0 && (old.mode()|v.mode())&machine.BlockScope != 0
		summary.fenced = v.block.knowledgeOf(int(v.thread - v.block.first)).fenced[toBlock].time > v.block.settled
	}
	summary.distance, summary.contested = max(summary.distance, r.distance(old, &v.record)), summary.contested || contested
	if *summary != before {
		found.Message = summary.example + summary.advice()
	}
}

func (r *races) describe(v *visit, old *record, otherLine int) string {
	c, other := v.context, v.context.ThreadName(r.threadOf(old))
	action := c.Describe(v.Access)
	switch v.Mode & (machine.Async | machine.Writes) {
	case machine.Async | machine.Writes:
		action = "starts a copy into " + c.NameMemory(v.Access)
	case machine.Async:
		action = "starts a copy from " + c.NameMemory(v.Access)
	}
	if old.mode()&machine.Async == 0 {
		return fmt.Sprintf("%s, which %s %s on PTX line %d", action, other, old.mode(), otherLine)
	}
	doing := "reading"
	if old.mode()&machine.Writes != 0 {
		doing = "writing"
	}
	if old.thread == v.thread {
		other = "it"
	}
	return fmt.Sprintf("%s while the copy that %s started on PTX line %d may still be %s there", action, other, otherLine, doing)
}

func (s *raceSummary) advice() string {
	switch {
	case s.scoped:
		return ", and .cta (a _block function) makes an access atomic only within its block"
	case s.distance == betweenBlocks && s.contested:
		return ", and nothing orders the two; to update one place from several blocks, use an atomic"
	case s.distance == betweenBlocks:
		return ", and nothing orders the two; between blocks that takes a second launch, or __threadfence and then an atomic flag"
	case s.inFlight:
		return "; a thread must wait for its own copies (cp.async.wait_group), and others need a barrier after that wait"
	}
	cure := "__syncthreads (bar.sync)"
	if s.distance == withinWarp {
		cure = "__syncwarp (bar.warp.sync)"
	}
	advice := ", and nothing such as " + cure + " orders the two"
	if s.contested {
		advice += "; to update one place from several threads, use an atomic"
	} else if s.fenced {
		advice += "; a fence waits for nobody"
	}
	return advice
}
