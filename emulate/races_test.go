package emulate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/emulate"
)

// action is one line of a generated kernel: a barrier, or an access by some threads.
type action struct {
	opcode, space       string
	size                int
	first, last, stride int
	offset, blockStride int
}

const raceBlocks, raceThreads = 2, 40

func drawAction(t *rapid.T) action {
	a := action{opcode: rapid.SampledFrom([]string{"ld", "ld", "st", "red", "bar.sync 0", "bar.warp.sync -1"}).Draw(t, "opcode")}
	a.space, a.size = rapid.SampledFrom([]string{"shared", "global"}).Draw(t, "space"), 4
	if a.opcode == "ld" {
		a.size = rapid.SampledFrom([]int{1, 2, 4}).Draw(t, "size")
	}
	a.first = rapid.IntRange(0, raceThreads-1).Draw(t, "first")
	a.last = rapid.SampledFrom([]int{a.first, a.first + 1, raceThreads}).Draw(t, "last")
	a.stride, a.offset = rapid.IntRange(0, 2).Draw(t, "stride"), rapid.SampledFrom([]int{0, 1, 32, 250}).Draw(t, "offset")
	a.blockStride = rapid.SampledFrom([]int{0, 400, 400, 400}).Draw(t, "block stride")
	return a
}

func (a action) isBarrier() bool { return strings.HasPrefix(a.opcode, "bar") }

// code stores a value that no other store does, since equal ones are excused.
func (a action) code(line int) string {
	if a.isBarrier() {
		return a.opcode + ";"
	}
	access := map[string]string{"ld": "ld.%s.u%d r, [d1]", "st": "st.%s.u%d [d1], r", "red": "red.%s.add.u%d [d1], 0"}[a.opcode]
	return fmt.Sprintf("setp.ge.u32 p, u, %d; setp.le.and.u32 p, u, %d, p; mul.lo.u32 r, u, %d; mad.lo.u32 r, r1, %d, r;"+
		"mad.wide.u32 d1, r, %d, %s; add.u64 d1, d1, %d; mad.lo.u32 r, r1, 64, u; add.u32 r, r, %d; @p "+access+";",
		a.first, a.last, a.stride, a.blockStride, a.size, map[string]string{"shared": "d2", "global": "d3"}[a.space],
		a.offset*a.size, 1000*(line+1), a.space, 8*a.size)
}

// hasRace tries every pair of accesses against the definition.
func hasRace(actions []action) bool {
	type access struct{ line, block, thread, from, to int }
	var all []access
	for line, a := range actions {
		for block := 0; block < raceBlocks && !a.isBarrier(); block++ {
			for thread := a.first; thread <= min(a.last, raceThreads-1); thread++ {
				from := (thread*a.stride + block*a.blockStride + a.offset) * a.size
				all = append(all, access{line, block, thread, from, from + a.size})
			}
		}
	}
	for i, x := range all {
		for _, y := range all[i+1:] {
			a, b := actions[x.line], actions[y.line]
			if a.space != b.space || x.from >= y.to || y.from >= x.to || a.opcode == b.opcode && a.opcode != "st" {
				continue
			}
			barred := slices.ContainsFunc(actions[x.line:y.line], func(between action) bool {
				return between.opcode == "bar.sync 0" || between.isBarrier() && x.thread/32 == y.thread/32
			})
			if x.block != y.block && a.space == "global" || x.block == y.block && x.thread != y.thread && !barred {
				return true
			}
		}
	}
	return false
}

func TestARaceIsFoundExactlyWhenThereIsOne(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		actions := rapid.SliceOfN(rapid.Custom(drawAction), 2, 6).Draw(r, "actions")
		source := header + ".entry k(.param .u64 out) {" + registers + ".shared .align 4 .b8 tile[4096];" +
			"mov.u32 u, %tid.x; mov.u32 r1, %ctaid.x; mov.u64 d2, tile; ld.param.u64 d3, [out];\n"
		for line, a := range actions {
			source += a.code(line) + "\n"
		}
		launch := emulate.Launch{Grid: []int{raceBlocks}, Block: []int{raceThreads}, Args: []emulate.Argument{zeros("u32", 1024)}}
		result := run(t, source+"}", launch, emulate.Options{Checks: true})
		if found := slices.Contains(kindsOf(result.Findings), "race"); found != hasRace(actions) || result.Status != emulate.StatusOK {
			r.Fatalf("%s %+v in\n%s", result.Message, result.Findings, source)
		}
	})
}

// Each thread writes one word of a buffer whose records are far larger than their budget, and the last reads the first's.
func TestALargeRunFindsItsRaceOrSaysThatItMayNot(t *testing.T) {
	t.Parallel()
	const threads = 1 << 16
	for multiplier, regular := range map[int]bool{1: true, 40503: false} {
		source := fmt.Sprintf(header+`.entry k(.param .u64 out) { %s
mov.u32 r, %%ctaid.x; mov.u32 u, %%tid.x; mad.lo.u32 u, r, 256, u; ld.param.u64 d, [out];
mul.lo.u32 r, u, %d; and.b32 r, r, %d; mad.wide.u32 d1, r, 4, d; st.u32 [d1], u;
setp.eq.u32 p, u, %[3]d; @p ld.u32 r, [d]; }`, registers, multiplier, threads-1)
		if !regular {
			source = strings.Replace(source, "mad.wide", "shr.u32 r1, r, 7; xor.b32 r, r, r1; mad.wide", 1)
		}
		launch := emulate.Launch{Grid: []int{threads / 256}, Block: []int{256}, Args: []emulate.Argument{zeros("u32", threads)}}
		result := run(t, source, launch, emulate.Options{Checks: true, Limits: emulate.Limits{MemoryBytes: 1 << 20}})
		if regular && (len(result.Findings) != 1 || result.Unchecked != "") || !regular && result.Unchecked == "" {
			t.Errorf("multiplier %d: %s %+v, unchecked: %q", multiplier, result.Message, result.Findings, result.Unchecked)
		}
	}
}
