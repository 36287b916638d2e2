package compile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ptxplay/compile"
	"ptxplay/internal/base/cudatest"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/variable"
)

func forNVCC(t testing.TB, source string, files ...document.File) compile.Document {
	t.Helper()
	cudatest.Find(t)
	return compile.Document{Language: document.CUDA, Compiler: document.NVCC, Source: source, Files: files}
}

// positionOf gives the place of the first line of PTX that has some text.
func positionOf(t *testing.T, result *compile.Result, text string) diag.Position {
	t.Helper()
	before, _, found := strings.Cut(result.PTX, text)
	if !found {
		t.Fatalf("no %q in\n%s", text, result.PTX)
	}
	return diag.LineMap{Lines: result.Lines, Files: result.Files}.At(strings.Count(before, "\n") + 1)
}

func TestNVCCGivesItsUsersPTX(t *testing.T) {
	const source = `#include <cuda/std/bit>
__global__ void k(float *p, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += 32) p[i] = sinf(p[i]) / __shfl_sync(~0u, cuda::std::popcount(i), 1);
  printf("%u", n);
}`
	doc := forNVCC(t, "\uFEFF#include <cstdio>\r\n"+strings.ReplaceAll(source, "\n", "\r\n"))
	doc.FastMath, doc.Target = true, compile.Target{SM: "sm_100a", PTX: "8.6"}
	got := compileTo(t, compiler, compile.StatusOK, doc)
	want := cudatest.Find(t).PTX(t, "#include <cstdio>\n"+source, "compute_100a", "-use_fast_math")
	// libcu++ defines variables whose symbols depend on the file's folder.
	_, gotCode, _ := strings.Cut(got.PTX, ".visible .entry")
	if _, wantCode, _ := strings.Cut(want, ".visible .entry"); strings.TrimSpace(gotCode) != strings.TrimSpace(wantCode) || gotCode == "" {
		t.Errorf("got\n%s\nwant\n%s", got.PTX, want)
	}
	if got.Target.PTX != "9.2" || len(got.Diagnostics) != 1 || !strings.Contains(got.Diagnostics[0].Message, "always writes PTX 9.2") {
		t.Errorf("%+v, %+v", got.Target, got.Diagnostics)
	}
	if command := got.Commands[0]; !strings.Contains(command, "compute_100a") || !strings.Contains(command, "-use_fast_math") {
		t.Errorf("command %q", command)
	}
}

func TestNVCCDescribesTheSource(t *testing.T) {
	got := compileTo(t, compiler, compile.StatusOK, forNVCC(t, `#include <cuda_fp16.h>
#include "rows.h"
namespace n { template <class T> struct Pair { T a, b; }; __constant__ short table[2][3]; }
extern "C" __global__ void k(const real *__restrict__ in, float (*rows)[4], n::Pair<int> *pairs, n::Pair<char> by,
  __half h, size_t n, bool) { __shared__ float4 tile[8][2];
  tile[n][0].x = in[0] + row() + n::table[1][n];
  __syncthreads();
  rows[1][2] = __shfl_sync(~0u, tile[threadIdx.x][0].x, 1);
  atomicAdd(&pairs->b, by.a);
}`, document.File{Name: "größe/rows.h", Source: "typedef double real;\n__device__ inline int row() {\n  return threadIdx.y;\n}"}))

	for text, want := range map[string]diag.Position{
		"%tid.y": {File: "größe/rows.h", Line: 3}, "bar.sync": {Line: 7}, "shfl.sync": {Line: 8}, "atom.": {Line: 9},
		".entry": {}, ".reg": {},
	} {
		if at := positionOf(t, got, text); at != want {
			t.Errorf("%s is at %v, want %v", text, at, want)
		}
	}
	if lines := strings.Count(got.PTX, "\n") + 1; len(got.Lines) != lines || len(got.Places) != lines || slices.Max(got.Places) < 4 {
		t.Errorf("%d lines of PTX, with lines %v and places %v", lines, got.Lines, got.Places)
	}
	wantSignatures := []compile.Signature{{Name: "k", SourceName: "k", Line: 4, Params: []compile.Parameter{
		{Name: "in", SourceType: "const real* __restrict__", Kind: "buffer", Type: "f64"},
		{Name: "rows", SourceType: "float[]*", Kind: "buffer", Type: "f32"},
		{Name: "pairs", SourceType: "n::Pair<int>*", Kind: "buffer", Type: "s32"},
		{Name: "by", SourceType: "n::Pair<char>", Kind: "bytes"},
		{Name: "h", SourceType: "__half", Kind: "scalar", Type: "f16"},
		{Name: "n", SourceType: "size_t", Kind: "scalar", Type: "u64"},
		{Name: "6", SourceType: "bool", Kind: "scalar", Type: "u8"},
	}}}
	if !reflect.DeepEqual(got.Signatures, wantSignatures) {
		t.Errorf("signatures %+v", got.Signatures)
	}
	wantVariables := map[string]variable.Variable{
		"_ZN1n5tableE": {Name: "n::table", Type: "s16", Dimensions: []int{2, 3}, ElementSize: 2},
		"_ZZ1kE4tile":  {Name: "tile", Type: "f32", Dimensions: []int{8, 2}, ElementSize: 16},
	}
	if !reflect.DeepEqual(got.Variables.Module, wantVariables) {
		t.Errorf("variables %+v", got.Variables.Module)
	}
	if params := got.Variables.Params["k"]; !slices.Equal(params[1].Dimensions, []int{0, 4}) || params[2].ElementSize != 8 {
		t.Errorf("what the parameters point to: %+v", params)
	}
}

func TestNVCCLooksForDeviceCodeInOtherSources(t *testing.T) {
	doc := hostProgram(t, "int main() {}", document.File{Name: "k.cu", Source: "\n__global__ void k() {}"},
		document.File{Name: "other.cu", Source: "__global__ void other() {}"})
	got := compileTo(t, compiler, compile.StatusOK, doc)
	if len(got.Signatures) != 1 || got.Signatures[0].File != "k.cu" || got.Signatures[0].Line != 2 {
		t.Errorf("%+v", got.Signatures)
	}
	if len(got.Diagnostics) != 1 || got.Diagnostics[0].File != "other.cu" {
		t.Errorf("%+v", got.Diagnostics)
	}
}

func TestNVCCKeepsFunctionsWithoutAKernel(t *testing.T) {
	got := compileTo(t, compiler, compile.StatusOK, forNVCC(t, `template <class T> concept Small = sizeof(T) < 8;
__device__ unsigned twice(unsigned x) { static_assert(Small<int>); return 2 * x; }`))
	if len(got.Signatures) != 1 || got.Signatures[0].SourceName != "twice" || got.Signatures[0].Result.Type != "u32" {
		t.Errorf("%+v", got.Signatures)
	}
	bare := compileTo(t, compiler, compile.StatusOK, forNVCC(t, "float a, b;\nfloat c = __fadd_rz(a, b);"))
	if at := positionOf(t, bare, "add.rz.f32"); at.Line != 2 || !strings.Contains(bare.PTX, bare.Entry) || bare.Entry == "" {
		t.Errorf("the sum is at %v, and the entry %q", at, bare.Entry)
	}
}

// describe gives each diagnostic as one line.
func describe(diagnostics []compile.Diagnostic) (lines []string) {
	for _, d := range diagnostics {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s: %s", d.File, d.Line, d.Column, d.Severity, d.Message))
	}
	return lines
}

func wantDiagnostics(t *testing.T, got []compile.Diagnostic, want ...string) {
	t.Helper()
	lines := describe(got)
	for _, line := range want {
		if !slices.Contains(lines, line) {
			t.Errorf("no %q in\n%s", line, strings.Join(lines, "\n"))
		}
	}
}

func TestNVCCDiagnostics(t *testing.T) {
	got := compileTo(t, compiler, compile.StatusCompileError, forNVCC(t, `#include "a b.h"
#include <array>
__global__ void k(int *p) { int unused;
	/* é */ p[0] = p[1] + bad_alloc;
  std::array<void, 2> a; __nvvm_add_rz_sat_f(1, 2); }`, document.File{Name: "a b.h", Source: "\n__device__ int f() { return lost; }"}))
	wantDiagnostics(t, got.Diagnostics,
		`a b.h:2:29: error: identifier "lost" is undefined`,
		`:3:33: warning: variable "unused" was declared but never referenced`,
		`:4:24: error: identifier "bad_alloc" is undefined`,
		`:5:0: error: in <array>: array of void is not allowed`)
	offersClang := func(d compile.Diagnostic) bool { return d.Fix != nil && *d.Fix.Patch.Compiler == document.Clang }
	if i := slices.IndexFunc(got.Diagnostics, offersClang); i < 0 || !strings.Contains(got.Diagnostics[i].Message, "__nvvm_add") {
		t.Errorf("clang is offered by diagnostic %d", i)
	}

	got = compileTo(t, compiler, compile.StatusUnsupported, forNVCC(t, "\n#include <cutensor.h>"))
	if d := got.Diagnostics[0]; d.Line != 2 || !strings.HasPrefix(d.Message, "cuTENSOR (cutensor.h) is not supported") {
		t.Errorf("%+v", d)
	}
}

func TestNVCCExplainsWhatCUDA13Removed(t *testing.T) {
	got := compileTo(t, compiler, compile.StatusCompileError, forNVCC(t, `int f(int *p, cudaDeviceProp device) {
cudaMemPrefetchAsync(p, 4, 0, 0);
cudaThreadSynchronize();
return device.clockRate; }`))
	for line, want := range map[int]string{2: "cudaMemLocationTypeDevice", 3: "call cudaDeviceSynchronize", 4: "ask cudaDeviceGetAttribute"} {
		if !slices.ContainsFunc(got.Diagnostics, func(d compile.Diagnostic) bool { return d.Line == line && strings.Contains(d.Message, want) }) {
			t.Errorf("line %d should say %s: %+v", line, want, got.Diagnostics)
		}
	}
}

func TestNVCCNamesTheTargetsThatItHas(t *testing.T) {
	doc := forNVCC(t, "")
	for asked, want := range map[string]string{"sm_70": "sm_75", "sm_101": "sm_103", "sm_90 -o /x": "sm_75"} {
		doc.Target.SM = asked
		d := compileTo(t, compiler, compile.StatusCompileError, doc).Diagnostics[0]
		if !strings.Contains(d.Message, "has no "+asked) || d.Fix.Patch.Target.SM != want {
			t.Errorf("%s: %+v", asked, d)
		}
	}
}

func TestNVCCCannotTellWhichFilesExist(t *testing.T) {
	folder := t.TempDir()
	present, absent := filepath.Join(folder, "present"), filepath.Join(folder, "absent")
	if err := os.WriteFile(present, []byte("#error the file was read"), 0o600); err != nil {
		t.Fatal(err)
	}
	var source string
	through := folder + strings.Repeat("/..", 20) + "/usr/include/stdio.h"
	for _, path := range []string{present, absent, "../../../../../.." + present, "/usr/include/../.." + present, through} {
		source += fmt.Sprintf("#if __has_include(%q) || __has_include(<%[1]s>)\n#error seen\n#endif\n", path)
	}
	got := compileTo(t, compiler, compile.StatusCompileError, forNVCC(t, source+fmt.Sprintf("#include %q", "/."+present)))
	if len(got.Diagnostics) != 1 || got.Diagnostics[0].Line != 16 || !strings.Contains(got.Diagnostics[0].Message, "file not found") {
		t.Errorf("%+v", got.Diagnostics)
	}
}

func TestNVCCLimits(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for want, limits := range map[string]compile.Limits{
		"longer than the limit of 1ms": {BuildTime: time.Millisecond}, "more memory than the limit of 24 MiB": {BuildMemory: 24 << 20},
	} {
		c := compile.New(compile.Options{Limits: limits})
		got := compileTo(t, c, compile.StatusLimit, forNVCC(t, "#include <regex>\n__global__ void k() {}"))
		if !strings.Contains(got.Diagnostics[0].Message, want) {
			t.Errorf("%+v", got.Diagnostics)
		}
		c.Close()
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFindingTheToolkit(t *testing.T) {
	root, empty := cudatest.Find(t).Root, t.TempDir()
	named := compile.New(compile.Options{CUDADir: root})
	defer named.Close()
	if _, ptxas := named.Assembler(); named.Toolkit().Path != filepath.Join(root, "bin/nvcc") || ptxas != filepath.Join(root, "bin/ptxas") {
		t.Errorf("%+v, with %s", named.Toolkit(), ptxas)
	}
	without := compile.New(compile.Options{CUDADir: empty})
	defer without.Close()
	got := compileTo(t, without, compile.StatusCompileError, forNVCC(t, ""))
	if missing := without.Toolkit().Missing; !strings.Contains(missing, "--cuda-dir") || got.Diagnostics[0].Message != missing {
		t.Errorf("%q, %+v", missing, got.Diagnostics)
	}
	maths := cuda("sm_90", "__device__ float f(float x) { return sinf(x); }")
	if compileTo(t, named, compile.StatusOK, maths).PTX != compileTo(t, without, compile.StatusOK, maths).PTX {
		t.Error("the toolkit changed what clang compiles")
	}
}
