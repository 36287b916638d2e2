package machine

import "slices"

// maxLoopDepth bounds the work of ranking. Loops nested deeper keep their source order.
const maxLoopDepth = 24

// Rank orders a function's operations so that each comes before all that can follow it, and a loop before its exits.
// Running the lowest rank first then brings diverged lanes together wherever their paths join, whatever the layout of the text.
func (f *Function) Rank() {
	count := len(f.Ops)
	r := ranker{ops: f.Ops, scope: make([]int, count), index: make([]int, count), low: make([]int, count)}
	all := make([]int, count)
	for pc := range all {
		all[pc] = pc
	}
	r.rank(all, all, 0)
}

type ranker struct {
	ops         []Op
	next, loops int32
	// Tarjan's algorithm runs on the operations whose scope is the current one.
	scope, index, low []int
	current, clock    int
	stack             []int
	components        [][]int
}

func (r *ranker) successors(pc int) []int { return successors(r.ops, pc) }

func (r *ranker) rank(members, entries []int, depth int) {
	r.current++
	for _, pc := range members {
		r.scope[pc], r.index[pc] = r.current, 0
	}
	r.components = nil
	for _, pc := range entries {
		if r.scope[pc] == r.current && r.index[pc] == 0 {
			r.visit(pc)
		}
	}
	for _, component := range slices.Backward(r.components) {
		head, body := component[0], component[1:]
		if len(body) > 0 || slices.Contains(r.successors(head), head) {
			r.loops++
			for _, pc := range component {
				r.ops[pc].Loop = r.loops
			}
		}
		if len(body) > 0 && depth < maxLoopDepth {
			r.rank(body, r.successors(head), depth+1)
		} else {
			slices.Sort(body)
			for _, pc := range body {
				r.assign(pc)
			}
		}
		// A loop's head ranks after its body, so lanes that finish a round early wait there for the others.
		r.assign(head)
	}
}

func (r *ranker) assign(pc int) {
	r.ops[pc].Rank = r.next
	r.next++
}

func (r *ranker) visit(pc int) {
	r.clock++
	r.index[pc], r.low[pc] = r.clock, r.clock
	height := len(r.stack)
	r.stack = append(r.stack, pc)
	for _, next := range r.successors(pc) {
		if r.scope[next] == r.current && r.index[next] == 0 {
			r.visit(next)
		}
		if r.scope[next] == r.current {
			r.low[pc] = min(r.low[pc], r.low[next])
		}
	}
	if r.low[pc] == r.index[pc] {
		component := slices.Clone(r.stack[height:])
		r.stack = r.stack[:height]
		for _, member := range component {
			r.scope[member] = 0
		}
		r.components = append(r.components, component)
	}
}
