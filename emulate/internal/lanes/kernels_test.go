package lanes

import (
	"math/rand/v2"
	"testing"

	"ptxplay/internal/base/softfloat"
)

var edges = []uint64{0, 1, 31, 32, 33, 63, 64, 0x007fffff, 0x00800000, 0x33800000, 0x3f800000, 0x3f800001, 0x7f7fffff, 0x7f800000, 0x7f800001, 1 << 31, 0xff800000, low32}

func draw(random *rand.Rand, mask uint64) (r Register) {
	for lane := range r {
		switch r[lane] = random.Uint64(); random.IntN(4) {
		case 0:
			r[lane] = edges[random.IntN(len(edges))]
		case 1:
			// Floats near one, with few bits set, tie often.
			r[lane] = 0x3f800000 ^ r[lane]&random.Uint64()&random.Uint64()&0x87ffffff
		}
		r[lane] &= mask
	}
	return r
}

func TestVectorAndPortableKernelsAgree(t *testing.T) {
	const all = 1<<64 - 1
	wide := map[Operation][3]uint64{
		Copy: {all}, Low32: {all}, And: {all, all}, Or: {all, all}, Xor: {all, all}, Add64: {all, all}, Sub64: {all, all},
		ShiftLeft64: {all, low32}, ShiftRight64: {all, low32}, Equal: {all, all}, NotEqual: {all, all}, Select: {all, all, 1},
	}
	random := rand.New(rand.NewPCG(1, 1))
	for operation := range operationCount {
		masks, ok := wide[operation]
		if !ok {
			masks = [3]uint64{low32, low32, low32}
		}
		for range 500 {
			a, b, c := draw(random, masks[0]), draw(random, masks[1]), draw(random, masks[2])
			var want Register
			portableKernels[operation](&want, &a, &b, &c)
			got := a
			if operation.Kernel()(&got, &got, &b, &c); got != want || got.True() != truePortable(&got) {
				t.Fatalf("operation %d of\n%x\n%x\n%x\ngives %x\nwant  %x", operation, a, b, c, got, want)
			}
		}
	}
}

func TestVectorAndPortableMasksAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		got, from, mask := draw(random, 1<<64-1), draw(random, 1<<64-1), Mask(random.Uint32())
		want := got
		mergePortable(&want, &from, mask)
		if got.Merge(&from, mask); got != want {
			t.Fatalf("merging %v of %x gives %x, want %x", mask, from, got, want)
		}
		if value := got[random.IntN(Count)]; got.Equal(value) != holdingPortable(&got, value) {
			t.Fatalf("%#x is in %v of %x", value, got.Equal(value), got)
		}
	}
}

func TestPortableFusedRoundsOnce(t *testing.T) {
	random, f := rand.New(rand.NewPCG(2, 2)), softfloat.F32
	for round := range 3000 {
		a, b, c := draw(random, low32), draw(random, low32), draw(random, low32)
		if round == 0 {
			// The product is a tie, which only the tiny addend breaks.
			a[0], b[0], c[0] = 0x3f800800, 0x3f800800, 1
		}
		var got Register
		portableKernels[FusedFloat32](&got, &a, &b, &c)
		for i := range got {
			if want := f.Round(softfloat.FMA(f.Decode(a[i]), f.Decode(b[i]), f.Decode(c[i]), softfloat.NearestEven), softfloat.NearestEven); got[i] != want {
				t.Fatalf("fma(%#x, %#x, %#x) = %#x, want %#x", a[i], b[i], c[i], got[i], want)
			}
		}
	}
}
