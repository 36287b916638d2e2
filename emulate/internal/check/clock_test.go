package check

import (
	"flag"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/emulate/internal/lanes"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestClocksAgreeWithPlainVectorClocks(t *testing.T) {
	const agents, lastTime = 2 << 10, 4
	rapid.Check(t, func(t *rapid.T) {
		s := newClocks(agents)
		trees, vectors := []*clock{nil}, []map[agent]uint32{{}}
		for range rapid.IntRange(1, 12).Draw(t, "joins") {
			a, b := rapid.IntRange(0, len(trees)-1).Draw(t, "a"), rapid.IntRange(0, len(trees)-1).Draw(t, "b")
			other, times := trees[b], vectors[b]
			time, first := rapid.Uint32Range(1, lastTime).Draw(t, "time"), rapid.SampledFrom([]agent{0, 32, 1024}).Draw(t, "first")
			mask := rapid.SampledFrom([]lanes.Mask{1, 0xffff, 0xffff0000, 0xfffffffe, lanes.All}).Draw(t, "mask")
			switch rapid.IntRange(0, 4).Draw(t, "kind") {
			case 0:
				other, times = s.ofBlock(first&^1023, time), map[agent]uint32{}
				for thread := range agent(1024) {
					times[first&^1023+thread] = time
				}
			case 1, 2, 3:
				other, times = s.ofLanes(first, mask, time), map[agent]uint32{}
				for lane := range mask.Each() {
					times[first+agent(lane)] = time
				}
			}
			joined := maps.Clone(vectors[a])
			for who, time := range times {
				joined[who] = max(joined[who], time)
			}
			trees, vectors = append(trees, s.join(trees[a], other)), append(vectors, joined)
		}
		for i, tree := range trees {
			for who := agent(0); who < agents; who += 1 + who/64%16*7 {
				if known := vectors[i][who]; known > 0 && !s.covers(tree, who, known) || s.covers(tree, who, known+1) {
					t.Fatalf("clock %d should know agent %d up to time %d", i, who, known)
				}
			}
		}
	})
}
