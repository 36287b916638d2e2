package compile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

// printingRuntime prints each kernel with the index of its module, and where each call of here comes from.
var printingRuntime = compile.Runtime{LinkFlags: []string{"-static", "-no-pie"}, Files: []document.File{{Name: "runtime.cpp", Source: `
#include <stdio.h>
extern "C" {
void *__cudaRegisterFatBinary(int *index) { return index; }
void __cudaRegisterFunction(int *index, void *, void *, const char *name) { printf("kernel %s %d\n", name, *index); }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaInitModule() {}
void __cudaGetKernel() {}
void __cudaLaunchKernel() {}
void __cudaPopCallConfiguration() {}
void here() { printf("call - %lu\n", (unsigned long)__builtin_return_address(0) - 1); }
}`}}}

func buildTo(t *testing.T, want compile.Status, doc compile.Document) *compile.Executable {
	t.Helper()
	built, err := compiler.BuildProgram(t.Context(), doc, printingRuntime)
	if err != nil {
		t.Fatal(err)
	}
	if built.Status != want {
		t.Fatalf("status %s, want %s: %+v", built.Status, want, built.Diagnostics)
	}
	return built
}

func TestBuildProgram(t *testing.T) {
	doc := forNVCC(t, `#include "lib/calls.h"
#include "included.cu"
namespace { __global__ void hidden() {} }
extern "C" int fromC(void);
int main() {
  here();
  inlined();
  return fromC();
}
template <class T> void generic() { here(); }
int early = (generic<int>(), 0);
const char *built = __DATE__ __TIME__ __TIMESTAMP__ __FILE__;`,
		document.File{Name: "lib/calls.h", Source: "extern \"C\" void here();\n__forceinline__ void inlined() {\n  here();\n}"},
		document.File{Name: "included.cu", Source: "__global__ void first() {}"},
		document.File{Name: "math.h", Source: "#error this stands in for the system's"},
		document.File{Name: "src/plain.c", Source: "void here(void);\nint fromC(void) {\n  int class = 0;\n  here();\n  return class;\n}"},
		document.File{Name: "src/second.cu", Source: "#include <calls.h>\n__global__ void second() {}"})
	built := buildTo(t, compile.StatusOK, doc)
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, built.Binary, 0o700); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), path).Output()
	if err != nil || len(built.Modules) != 2 {
		t.Fatalf("%v, with %d modules", err, len(built.Modules))
	}
	var kernels int
	var calls [][]diag.Position
	for line := range strings.Lines(string(output)) {
		var kind, name string
		var number uint64
		if _, err := fmt.Sscan(line, &kind, &name, &number); err != nil {
			t.Fatal(err)
		}
		if kind == "call" {
			calls = append(calls, built.Positions(number))
		} else if kernels++; !strings.Contains(built.Modules[number].PTX, ".entry "+name+"(") {
			t.Errorf("module %d lacks %s", number, name)
		}
	}
	want := [][]diag.Position{{{Line: 10}}, {{Line: 6}}, {{File: "lib/calls.h", Line: 3}, {Line: 7}}, {{File: "src/plain.c", Line: 4}}}
	if kernels != 3 || !slices.EqualFunc(calls, want, slices.Equal) {
		t.Errorf("%d kernels, and calls from %v", kernels, calls)
	}
	if at := positionOf(t, built.Modules[1], "ret;"); at != (diag.Position{File: "src/second.cu", Line: 2}) {
		t.Errorf("the second module is at %v", at)
	}
	if !bytes.Equal(built.Binary, buildTo(t, compile.StatusOK, doc).Binary) {
		t.Error("a second build differs")
	}
}

// hostProgram builds in a fraction of the time of one in CUDA.
func hostProgram(t *testing.T, source string, files ...document.File) compile.Document {
	t.Helper()
	doc := forNVCC(t, source, files...)
	doc.Name = "main.cpp"
	return doc
}

func TestLinkerErrors(t *testing.T) {
	got := buildTo(t, compile.StatusUnsupported, hostProgram(t, `#include <cuda_runtime.h>
extern "C" void cublasCreate_v2();
int cudaHelper(int); int twice() { return 0; }
int main() {
  cublasCreate_v2();
  cudaGraphLaunch(0, 0);
  int *p; cudaMallocHost(&p, 4);
  return cudaHelper(1);
}`, document.File{Name: "lib/b.cc", Source: "\nint twice() { return 1; }"}))
	wantDiagnostics(t, got.Diagnostics,
		":5:0: error: cuBLAS (cublasCreate) is not supported by the playground, "+
			"which has the CUDA runtime, CUB, Thrust, libcu++ and the C and C++ libraries",
		":6:0: error: cudaGraphLaunch is not supported by the playground's CUDA runtime",
		":0:0: error: cudaHostAlloc is not supported by the playground's CUDA runtime",
		":8:0: error: cudaHelper(int) is declared but not defined; add the file that defines it",
		"lib/b.cc:2:0: error: twice() is defined more than once; keep one definition, or make it inline or static")
	wantDiagnostics(t, buildTo(t, compile.StatusCompileError, hostProgram(t, "")).Diagnostics,
		":0:0: error: the program has no main function; add one, or run a kernel by itself")
}

func TestHostCompilerErrors(t *testing.T) {
	const source = "#include <utility>\nint main() {\n\t/* é */ absent();\n  std::pair<void, int> p;\n}"
	got := buildTo(t, compile.StatusCompileError, hostProgram(t, source, document.File{Name: "b.c", Source: `#include "lost.h"`}))
	wantDiagnostics(t, got.Diagnostics,
		":3:10: error: 'absent' was not declared in this scope",
		"b.c:1:10: error: 'lost.h' file not found; if it is part of your program, add it as a file beside the source")
	all := strings.Join(describe(got.Diagnostics), "\n")
	if !strings.Contains(all, ":4:0: error: in <bits/stl_pair.h>") || strings.Contains(all, "/usr") {
		t.Error(all)
	}
}

func TestTheAssemblerIsConfined(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "present"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	said := func(directive, name string) string {
		source := fmt.Sprintf(`asm("%s \"%s/%s\""); int main() {}`, directive, folder, name)
		got := buildTo(t, compile.StatusCompileError, hostProgram(t, source))
		return strings.ReplaceAll(fmt.Sprint(got.Diagnostics), name, "")
	}
	for _, directive := range []string{".incbin", ".include"} {
		if present, absent := said(directive, "present"), said(directive, "absent"); present != absent {
			t.Errorf("%s tells a file that exists (%s) from one that does not (%s)", directive, present, absent)
		}
	}
	got := buildTo(t, compile.StatusLimit, hostProgram(t, "char large[70 << 20] = {1}; int main() {}"))
	if !strings.Contains(got.Diagnostics[0].Message, "limit of 64 MiB") {
		t.Errorf("%+v", got.Diagnostics)
	}
}

func TestAProgramsFilesStayInTheirFolder(t *testing.T) {
	_, err := compiler.BuildProgram(t.Context(), forNVCC(t, "", document.File{Name: "../a.h"}), printingRuntime)
	if _, refused := errors.AsType[*compile.RequestError](err); !refused {
		t.Errorf("got %v", err)
	}
}

func TestTheRuntimeIsKeptBetweenRuns(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	build := func() (binary []byte, path string, kept os.FileInfo) {
		c := compile.New(compile.Options{})
		defer c.Close()
		built, err := c.BuildProgram(t.Context(), hostProgram(t, "int main() {}"), printingRuntime)
		paths, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "ptxplay/*"))
		if err != nil || built.Status != compile.StatusOK || len(paths) != 1 {
			t.Fatalf("%+v, %v, %v", built, err, paths)
		}
		kept, _ = os.Stat(paths[0])
		return built.Binary, paths[0], kept
	}
	want, path, first := build()
	if got, _, second := build(); !bytes.Equal(got, want) || !os.SameFile(first, second) {
		t.Error("the runtime was compiled again, or gave another program")
	}
	if err := os.Truncate(path, first.Size()-4); err != nil {
		t.Fatal(err)
	}
	if got, _, third := build(); !bytes.Equal(got, want) || third.Size() != first.Size() {
		t.Error("a damaged copy was used, or not replaced")
	}
}

func TestABrokenRuntimeIsNotTheUsersFault(t *testing.T) {
	broken := compile.Runtime{Files: []document.File{{Name: "runtime.cpp", Source: "#error too old"}}}
	_, err := compiler.BuildProgram(t.Context(), hostProgram(t, "int main() {}"), broken)
	if err == nil || !strings.HasSuffix(err.Error(), "this g++: #error too old") {
		t.Errorf("got %v", err)
	}
}
