package compile_test

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/compile/internal/catalog"
	cudasource "ptxplay/compile/internal/cuda"
	hlslsource "ptxplay/compile/internal/hlsl"
)

const mayDiffer = "; similar in name, but maybe not in meaning: "

// wantAdvice checks the end of the first error, and that it offers to change the source only if it names the nearest.
func wantAdvice(t *testing.T, doc compile.Document, wrong, want string) {
	t.Helper()
	d := compileTo(t, compiler, compile.StatusCompileError, doc).Diagnostics[0]
	_, got, _ := strings.Cut(strings.ReplaceAll(d.Message, "'", ""), " "+wrong)
	meant, isMeant := strings.CutPrefix(want, "; the nearest is ")
	if got != want || isMeant != (d.Fix != nil && d.Fix.Patch.Source != nil) {
		t.Errorf("got %q with the fix %v, want %q", d.Message, d.Fix, want)
	} else if isMeant && *d.Fix.Patch.Source != strings.ReplaceAll(doc.Source, wrong, meant) {
		t.Errorf("the fix for %s gives %s", wrong, *d.Fix.Patch.Source)
	}
}

func TestAnIntrinsicIsReplacedOnlyByOneThatMeansTheSame(t *testing.T) {
	for wrong, want := range map[string]string{
		"llvm.nvvm.sub.rz.ff":       "; the nearest is llvm.nvvm.sub.rz.f",
		"llvm.nvvm.sub.rz.f32":      "; the nearest is llvm.nvvm.sub.rz.f",
		"llvm.nvvm.add.sat.rn.f":    "; the nearest is llvm.nvvm.add.rn.sat.f",
		"llvm.nvm.add.rn.f":         "; the nearest is llvm.nvvm.add.rn.f",
		"llvm.nvvm.sext.inreg.warp": mayDiffer + "llvm.nvvm.sext.inreg.wrap",
		"llvm.sqtr.f32":             "; the nearest is llvm.sqrt.f32",
		"llvm.min.i32":              mayDiffer + "llvm.smin.i32, llvm.umin.i32",
		"llvm.asinh.f32":            mayDiffer + "llvm.asin.f32, llvm.sinh.f32",
		"llvm.nvvm.mul.rz.sat.d":    mayDiffer + "llvm.nvvm.mul.rz.d",
		"llvm.nvvm.sub.rq.d":        mayDiffer + "llvm.nvvm.sub.rm.d, llvm.nvvm.sub.rn.d, llvm.nvvm.sub.rp.d, llvm.nvvm.sub.rz.d",
		"llvm.gcd.i32":              "",
	} {
		wantAdvice(t, ir("sm_80", inFunction("%r = call i32 @"+wrong+"(i32 %a, i32 %b)")), wrong, want)
	}
}

func TestAFunctionIsReplacedOnlyByOneThatMeansTheSame(t *testing.T) {
	for wrong, want := range map[string]string{
		"__nvvm_sub_rz_ff": "; the nearest is __nvvm_sub_rz_f",
		"__nvvm_gcd_rz_f":  mayDiffer + "__nvvm_add_rz_f",
		"__nvvm_add_ru_d":  mayDiffer + "__nvvm_add_rm_d, __nvvm_add_rn_d, __nvvm_add_rp_d, __nvvm_add_rz_d",
		"__syncthread":     "; the nearest is __syncthreads",
		"atomicadd":        "; the nearest is atomicAdd",
		"__shfl_sync_down": "; the nearest is __shfl_down_sync",
		"threadId":         "; the nearest is threadIdx",
		"__fmod_rn":        mayDiffer + "fmod, fmodf. Try nvcc, which has NVIDIAs headers",
	} {
		wantAdvice(t, cuda("sm_80", "__device__ float f(float x) { return "+wrong+"(x, x); }"), wrong, want)
	}
	for wrong, want := range map[string]string{
		"satruate":         "; the nearest is saturate",
		"__nvvm_sub_rz_ff": "; the nearest is __nvvm_sub_rz_f",
		"asinh":            mayDiffer + "asin, asint, sinh",
		"atomicadd":        "",
	} {
		wantAdvice(t, hlsl("float f(float x) { return "+wrong+"(x); }"), wrong, want)
	}
}

// Each real name has a meaning of its own. So one that is taken off the list must not be offered another in its place.
func TestNoRealNameIsTakenForASlipOfAnother(t *testing.T) {
	all, err := compiler.Names(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var llvms []string
	for _, n := range all {
		llvms = append(llvms, n.Name)
	}
	for _, names := range [][]string{llvms, cudasource.Names(), hlslsource.Intrinsics} {
		for _, name := range names {
			// Only names with about its letters can be slips of it, and leaving out the rest saves time.
			others := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name || !nearlyAnagrams(name, other) })
			// Names that differ only in case or underscores, as expf and __expf do, are always there together.
			if meant := catalog.Nearest(others, name).Meant; meant != "" && !strings.EqualFold(unseparated(meant), unseparated(name)) {
				t.Errorf("%s is taken for %s", name, meant)
			}
		}
	}
}

var unseparated = strings.NewReplacer("_", "", ".", "").Replace

func nearlyAnagrams(a, b string) bool {
	const most = 2
	if len(a) > len(b)+most || len(b) > len(a)+most {
		return false
	}
	var surplus [256]int
	for i := range len(a) {
		surplus[a[i]|' ']++
	}
	for i := range len(b) {
		surplus[b[i]|' ']--
	}
	unmatched := 0
	for _, count := range surplus {
		unmatched += max(count, -count)
	}
	return unmatched <= most
}
