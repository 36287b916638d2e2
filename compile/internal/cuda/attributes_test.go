//go:build !race

package cuda_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxplay/internal/base/cudatest"
	"ptxplay/internal/base/diag"
)

const attributed = `#define KERNEL extern "C" __global__ void
template <int a, int b> constexpr int times = a * b;
struct Four { int n[4]; };
__device__ __noinline__ int second(const Four *four) { return four->n[1]; }
__managed__ int one = 1;
KERNEL __cluster_dims__(2, 3, 1) a() {}
KERNEL __attribute__((cluster_dims(4))) b() {}
KERNEL __cluster_dims__() c() {}
KERNEL __launch_bounds__(128) d() {}
KERNEL __launch_bounds__(times<2, 32>, 2, 4) e() {}
KERNEL __maxnreg__(32) f();
KERNEL __maxnreg__(32) f() {}
KERNEL g(const __grid_constant__ Four four, int *p) { *p = second(&four) + one; }
KERNEL h(int *p) { __shared__ __align__(64) char s[100]; s[*p] = 1; __nanosleep(s[3]); }
KERNEL i(int *p) { __stwb(p, __ldca(p + 1)); __stcg(p + 2, __ldcg(p + 3)); __stcs(p + 4, __ldcs(p + 5)); __stwt(p + 6, __ldlu(p + 7)); }
KERNEL j(int *p) { __threadfence_block(); *p = __ldcv(p + 1); __threadfence(); p[2] = __ldg(p + 3); __threadfence_system(); }
KERNEL k(int *p) { atomicAdd_block(p, atomicMin_system(p + 1, 2)); }
template <int n> __global__ void __cluster_dims__(times<n, 1>, n) __maxnreg__((times<n, 16>)) z() {}
template __global__ void z<2>();
static __device__ void uncalled() {}
`

var (
	effect = regexp.MustCompile(`\.(?:explicitcluster|(?:reqnctapercluster|maxntid|minnctapersm|maxclusterrank|maxnreg)[ \d,]*\d)|` +
		`\.shared \.align \d+|nanosleep|membar\.\w+|(?:ld|st)\.global\.(?:c[agsv]|lu|w[bt]|nc)|\.(?:cta|sys)\b`)
	entryName = regexp.MustCompile(`^\w+`)
)

// effects lists what the attributes and hints left in each kernel.
func effects(ptx string) []string {
	var list []string
	for piece := range strings.SplitSeq(ptx, ".entry ") {
		name := entryName.FindString(piece)
		for _, found := range effect.FindAllString(piece, -1) {
			// Extents that are left out are 1.
			list = append(list, name+" "+strings.TrimSuffix(found, ", 1, 1"))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func TestAttributesGiveNvccsDirectives(t *testing.T) {
	toolkit, compiler := cudatest.Find(t), patientCompiler(t)
	want := effects(nvccPTX(t, documentFor("sm_90", attributed)))
	if !slices.Contains(want, "a .reqnctapercluster 2, 3, 1") {
		t.Fatalf("nvcc's effects are %q", want)
	}
	for _, target := range []string{"sm_90,O0", "sm_90,O2"} {
		ptx := ourPTX(t, compiler, documentFor(target, attributed))
		if got := effects(ptx); !slices.Equal(got, want) {
			t.Errorf("%s gives\n%q, and nvcc\n%q", target, got, want)
		}
		// A __grid_constant__ parameter is used where it lies.
		if !strings.Contains(ptx, ".attribute(.managed) .align 4 .u32 one") || !strings.Contains(ptx, "cvta.param") {
			t.Errorf("%s lacks __managed__ or __grid_constant__:\n%s", target, ptx)
		}
		if err := toolkit.Assemble(t, ptx, "sm_90"); err != nil {
			t.Error(err)
		}
	}
}

func TestWhatCannotBeHadIsNamed(t *testing.T) {
	compiler := patientCompiler(t)
	const tile = `#include <cooperative_groups.h>
		__global__ void k() { tiled_partition<4>(cooperative_groups::coalesced_threads()); }`
	for source, want := range map[string]string{
		"__global__ void __cluster_dims__(2) k() {}":                                       "__cluster_dims__ needs sm_90",
		"__attribute__((global, cluster_dims(2))) void k() {}":                             "__cluster_dims__ needs sm_90",
		"__global__ void __block_size__((64, 1, 1)) k() {}":                                "__block_size__ is not supported",
		"__device__ void __local_maxnreg__(32) f() {}":                                     "__local_maxnreg__ is not supported",
		"__global__ void k() { __prof_trigger(1); }":                                       "'__prof_trigger'",
		"__global__ void __launch_bounds__(64, 1, 2) k() {} __device__ inline void f() {}": "maxclusterrank requires sm_90",
		tile: "call tiled_partition(group, n)",
	} {
		result, err := compiler.Compile(t.Context(), documentFor("sm_80", source))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool {
			return d.Severity != diag.Note && d.Line > 0 && strings.Contains(d.Message, want)
		}) {
			t.Errorf("%s gives %+v, want %s", source, result.Diagnostics, want)
		}
	}
}
