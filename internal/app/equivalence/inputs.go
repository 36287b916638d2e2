package equivalence

import (
	"iter"
	"math/rand/v2"
)

const (
	maxExhaustiveBits = 16
	maxEdgeInputs     = 1 << 17
	// edgeSamples stands in for the pairings where there are too many.
	edgeSamples = 1 << 10
)

// inputs gives a value for each variable, in one slice that it reuses.
func (s *space) inputs(options Options) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		values := make([]uint64, len(s.variables))
		emit := func() bool { return yield(values) }
		if s.bits() <= maxExhaustiveBits {
			s.everyInput(values, emit)
			return
		}
		for i, v := range s.variables {
			values[i] = v.read(s.given[v.argument])
		}
		random := rand.New(rand.NewPCG(options.Seed, 0)) //nolint:gosec // The inputs must be repeatable.
		_ = emit() && s.edgeInputs(values, random, emit) && s.randomInputs(values, random, options.Random, emit)
	}
}

func (s *space) everyInput(values []uint64, emit func() bool) {
	for all := range uint64(1) << s.bits() {
		for i, v := range s.variables {
			values[i], all = all&v.mask(), all>>v.width
		}
		if !emit() {
			return
		}
	}
}

// edgeInputs gives every combination of edges, or else every pairing, or else a sample.
func (s *space) edgeInputs(values []uint64, random *rand.Rand, emit func() bool) bool {
	combinations, plainCombinations, pairings, sum := 1, 1, 0, 0
	for _, v := range s.variables {
		combinations = min(combinations*len(v.values), maxEdgeInputs+1)
		plainCombinations = min(plainCombinations*v.edges, maxEdgeInputs+1)
		pairings, sum = pairings+sum*len(v.values), sum+len(v.values)
	}
	if combinations <= maxEdgeInputs {
		return s.combine(values, 0, func(v variable) []uint64 { return v.values }, emit)
	}
	if plainCombinations <= maxEdgeInputs && !s.combine(values, 0, func(v variable) []uint64 { return v.values[:v.edges] }, emit) {
		return false
	}
	if pairings <= maxEdgeInputs && s.shortest == 0 {
		return s.pair(values, random, emit)
	}
	for range edgeSamples {
		if s.scatterEdges(values, random); !emit() {
			return false
		}
	}
	return true
}

func (s *space) combine(values []uint64, at int, choices func(variable) []uint64, emit func() bool) bool {
	if at == len(values) {
		return emit()
	}
	for _, values[at] = range choices(s.variables[at]) {
		if !s.combine(values, at+1, choices, emit) {
			return false
		}
	}
	return true
}

func (s *space) pair(values []uint64, random *rand.Rand, emit func() bool) bool {
	for j, second := range s.variables {
		for i, first := range s.variables[:j] {
			for n := range len(first.values) * len(second.values) {
				s.scatterEdges(values, random)
				if values[i], values[j] = first.values[n/len(second.values)], second.values[n%len(second.values)]; !emit() {
					return false
				}
			}
		}
	}
	return true
}

func (s *space) scatterEdges(values []uint64, random *rand.Rand) {
	for i := range values {
		values[i] = s.variables[i].edge(random)
	}
}

func (s *space) randomInputs(values []uint64, random *rand.Rand, count int, emit func() bool) bool {
	for n := range count {
		// Among many elements, one wild index or one NaN would spoil nearly every run, so every other run has none.
		tame := s.shortest > 0 && n%2 == 0
		for i := range values {
			switch v := &s.variables[i]; {
			case !tame:
				values[i] = v.draw(random, values[max(i-1, 0)])
			case v.float != nil:
				values[i] = drawFloat(v.float, random, random.Uint64())
			default:
				values[i] = random.Uint64N(uint64(s.shortest))
			}
		}
		if !emit() {
			return false
		}
	}
	return true
}
