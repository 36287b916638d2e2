package compile_test

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/internal/base/document"
)

func offersNVCC(d compile.Diagnostic) bool {
	return d.Fix != nil && d.Fix.Patch.Compiler != nil && *d.Fix.Patch.Compiler == document.NVCC
}

func kernelWith(header, statement string) compile.Document {
	return cuda("", header+"\n__global__ void k(int *p) { "+statement+" }")
}

func TestNVCCIsOfferedOnlyForWhatItHas(t *testing.T) {
	for _, test := range []struct {
		doc  compile.Document
		want bool
	}{
		{kernelWith("#include <cub/cub.cuh>", "cub::BlockReduce<int, 32> r;"), true},
		{kernelWith("#include <cuda/std/bit>", "*p = 1;"), true},
		{kernelWith("", "thrust::swap(p[0], p[1]);"), true},
		{kernelWith("#include <cooperative_groups.h>", "cooperative_groups::this_cluster().sync();"), true},
		{kernelWith("#include <cooperative_groups.h>", "cooperative_groups::this_grid().sync();"), true},
		{kernelWith("", "*p = __clusterRelativeBlockRank();"), true},
		{cuda("", "#include <cuda/atomic>\n1 + 1"), true},
		{kernelWith("#include <cublas_v2.h>\n#include \"cuda_utils.h\"", "*p = mine(1);"), false},
		{kernelWith("", "__syncthread();"), false},
		{kernelWith("", "*p = __shfl(*p, 0);"), false},
		{kernelWith("", "__half h;"), false},
	} {
		result, err := compiler.Compile(t.Context(), test.doc)
		if err != nil || slices.ContainsFunc(result.Diagnostics, offersNVCC) != test.want {
			t.Errorf("%s: got %+v, %v", test.doc.Source, result.Diagnostics, err)
		}
	}
}

func TestTheOfferOfNVCCCuresTheError(t *testing.T) {
	doc := withFiles(kernelWith(`#include "a.h"`, "*p = __clusterRelativeBlockRank();"),
		"a.h", "__constant__ int c;\nvoid set(int *p) { cudaMemcpyToSymbol(c, p, 4); }")
	doc.Compiler = *compileTo(t, compiler, compile.StatusCompileError, doc).Diagnostics[0].Fix.Patch.Compiler
	doc.KeepCalls, doc.Flags = true, []string{"-nvptx-short-ptr"}
	result := mustCompile(t, doc)
	const want = "nvcc has ignored what only LLVM offers: keeping calls, flags for llc"
	if d := result.Diagnostics; !strings.Contains(result.PTX, "%cluster_ctarank") || len(d) != 1 || d[0].Message != want {
		t.Errorf("got %+v\n%s", d, result.PTX)
	}
	if got := result.Variables.SetByHost["c"]; got != at("a.h", 2) {
		t.Errorf("c is set at %v", got)
	}
}

func TestWithNoToolkitTheOfferSaysWhatToInstall(t *testing.T) {
	c := compile.New(compile.Options{CUDADir: t.TempDir()})
	defer c.Close()
	d := compileTo(t, c, compile.StatusCompileError, kernelWith("", "thrust::swap(p[0], p[1]);")).Diagnostics[0]
	if missing := c.Toolkit().Missing; missing == "" || d.Fix != nil || !strings.HasSuffix(d.Message, missing) {
		t.Errorf("got %+v", d)
	}
}

func TestNVCCWithAnotherLanguageIsTold(t *testing.T) {
	doc := ir("", rotate)
	doc.Compiler = document.NVCC
	if d := mustCompile(t, doc).Diagnostics; len(d) != 1 || d[0].Message != "nvcc compiles only CUDA, so LLVM was used" {
		t.Errorf("got %+v", d)
	}
}
