//go:build !race

package cuda_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"ptxplay/emulate"
)

// In each case only lane 0 gives x a value, and only that lane's counts.
func TestLanesMayPassValuesThatTheyNeverSet(t *testing.T) {
	const start = `#include <cuda_bf16.h>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
struct Pair { int a, b; Pair() = default; __device__ Pair(int n) : a(n), b(n) {} __device__ operator int() const { return b; } };
template <class T> __device__ T inlined(T x) { return __shfl_sync(~0u, x, 0); }
template <class T> __device__ __noinline__ T called(T x) { return __shfl_sync(~0u, x, 0); }
template <class T> __device__ __noinline__ T returned(T x) { return x; }
#define LANE threadIdx.x
`
	cases := [][2]string{
		{"int", "__shfl_sync(~0u, x, 0)"}, {"float", "__shfl_up_sync(~0u, x, LANE)"}, {"double", "__shfl_xor_sync(~0u, x, LANE)"},
		{"long", "__shfl_sync(~0u, __shfl_down_sync(~0u, x, 0), 0)"}, {"char", "inlined(x)"}, {"short", "called(x)"},
		{"bool", "inlined(x)"}, {"bool", "called(x)"}, {"bool", "LANE == 0 ? called(true) & x : called(x)"}, {"float", "inlined(returned(x))"},
		{"half", "inlined(x)"}, {"nv_bfloat16", "called(x)"}, {"float", "inlined(half(x))"}, {"float", "inlined(__floats2half2_rn(x, x)).y"},
		{"float", "inlined(__float_as_int(x)) != 0"}, {"int", "__ballot_sync(~0u, x) & 1"}, {"bool", "__ballot_sync(~0u, x) & 1"},
		{"int", "inlined(__match_any_sync(1u << LANE, x))"}, {"int", "inlined(__reduce_add_sync(1u << LANE, x))"},
		{"int", "inlined(__any_sync(1u << LANE, x))"},
		{"Pair", "cg::tiled_partition<32>(cg::this_thread_block()).shfl(x, 0)"}, {"bool", "cg::coalesced_threads().shfl(x, 0)"},
		{"int", "inlined(cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), x))"},
	}
	source := bytes.NewBufferString(start)
	for i, c := range cases {
		fmt.Fprintf(source, `extern "C" __global__ void k%d(int *counter, int *out) {
			%s x; if (LANE == 0) x = atomicAdd(counter, 1) + 1; out[LANE] = int(%s); }`+"\n", i, c[0], c[1])
	}
	compiler := patientCompiler(t)
	for _, level := range []string{"llc", "O0", "O1", "O2", "O3"} {
		program := load(t, ourPTX(t, compiler, documentFor("sm_90,"+level, source.String())))
		for i, c := range cases {
			result, err := program.Run(t.Context(), emulate.Launch{Entry: fmt.Sprint("k", i), Block: []int{32}, Args: []emulate.Argument{
				{Type: "s32", Buffer: &emulate.Buffer{Count: 1}}, {Type: "s32", Buffer: &emulate.Buffer{Count: 32}},
			}}, emulate.Options{})
			if err != nil || result.Status != emulate.StatusOK {
				t.Fatalf("%s at %s: %v %+v", c, level, err, result)
			}
			if got := slices.Concat(result.Args...); !bytes.Equal(got, bytes.Repeat([]byte{1, 0, 0, 0}, 33)) {
				t.Errorf("%s at %s: the counter and the lanes are %v, want ones", c, level, got)
			}
		}
	}
}
