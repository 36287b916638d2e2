package emulate_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/emulate"
)

// stepsToOne diverges, loops, goes through local memory, and traps on 0.
const stepsToOne = `.version 7.0
.target sm_80
.address_size 64
.func (.param .b32 out) f(.param .b32 in) {
	.reg .b32 %x, %n, %odd;
	.reg .pred %p;
	.local .b32 count;
	ld.param.b32 %x, [in];
	setp.eq.u32 %p, %x, 0;
	@%p trap;
	st.local.b32 [count], 0;
again:
	ld.local.b32 %n, [count];
	st.param.b32 [out], %n;
	setp.eq.u32 %p, %x, 1;
	@%p ret;
	add.u32 %n, %n, 1;
	st.local.b32 [count], %n;
	and.b32 %odd, %x, 1;
	setp.eq.u32 %p, %odd, 1;
	@%p mad.lo.u32 %x, %x, 3, 1;
	@!%p shr.u32 %x, %x, 1;
	bra again;
}`

func TestBatchGivesEachInputItsOwnResult(t *testing.T) {
	program, diagnostics := emulate.Load(stepsToOne)
	if program == nil {
		t.Fatal(diagnostics)
	}
	batch, err := program.Batch(emulate.Launch{Args: []emulate.Argument{{Type: "u32", Value: "1"}}}, emulate.Limits{})
	if err != nil || batch.Width != 32 {
		t.Fatalf("got %+v, %v", batch, err)
	}
	rapid.Check(t, func(r *rapid.T) {
		starts := rapid.SliceOfN(rapid.Uint32Range(0, 26), 1, 70).Draw(r, "starts")
		var inputs [][][]byte
		for _, start := range starts {
			inputs = append(inputs, [][]byte{binary.LittleEndian.AppendUint32(nil, start)})
		}
		results := batch.Run(t.Context(), inputs)
		for i, x := range starts {
			steps := uint32(0)
			for ; x > 1; steps++ {
				x = [2]uint32{x / 2, 3*x + 1}[x%2]
			}
			got := results[i]
			if (got.Status == emulate.StatusFault) != (x == 0) || x != 0 && !slices.Equal(got.Return, binary.LittleEndian.AppendUint32(nil, steps)) {
				r.Fatalf("from %d, got %+v, want %d steps", starts[i], got, steps)
			}
		}
	})
}
