package compile_test

import (
	"strings"
	"testing"
)

func TestLinesOfOddlyLaidOutIR(t *testing.T) {
	wantLines(t, mustCompile(t, ir("sm_80", `@text = global [9 x i8] c"ret } ; {"
@table = addrspace(1) global [4 x i32] zeroinitializer
define { i32, i32 } @pair(i32 %a) noinline { ; define void @not() {
  %p = insertvalue { i32, i32 } poison, i32 %a, 0 ret { i32, i32 } %p }
define i32 @f(i32 %"a;b", ptr %p)
{ /* br */
  %x =
     xor i32 %"a;b",
     77 ; ret
  atomicrmw volatile add ptr %p, i32 %x monotonic
  store i32 %x, ptr addrspace(1) getelementptr inbounds ([4 x i32], ptr addrspace(1) @table, i32 0, i32 1), !nontemporal !9
  switch i32 %x, label %"the end" [
    i32 1, label %add
  ]
add: tail call { i32, i32 } @pair(i32 %x)
  call void asm sideeffect "{ .reg .b32 t; brev.b32 t, $0; }", "r"(i32 %x)
  br label %"the end"
"the end":
  %r = phi i32 [ 1, %add ], [ %x, %0 ]
  ret i32 %r
}
!9 = !{i32 1}`)), map[string]int{"ret;": 4, "xor.b32": 7, "atom.": 10, "[table+4]": 11, "setp.": 12, "call.uni": 15, "brev.b32": 16})
}

func TestLinesIgnoreTheSourcesOwnDebugInformation(t *testing.T) {
	source := oracle(t, compiler.Info().Clang, `int total;
int f(int *p, int n) { int s = 0; for (int i = 0; i < n; i++) s ^= p[i]; total = s; return s; }`,
		"-cc1 -triple nvptx64-nvidia-cuda -x c -O1 -debug-info-kind=limited -dwarf-version=2 -emit-llvm -o -")
	before, _, found := strings.Cut(source, "= xor i32")
	if !found || !strings.Contains(source, "#dbg_value") || !strings.Contains(source, "!llvm.loop") {
		t.Fatalf("the input lacks what it is to test:\n%s", source)
	}
	result := mustCompile(t, ir("sm_80", source))
	wantLines(t, result, map[string]int{"xor.b32": strings.Count(before, "\n") + 1})
	if result.PTX != oracle(t, compiler.Info().LLC, source, "-mcpu=sm_80") {
		t.Error("the PTX is not llc's")
	}
}

func TestLinesOfInlinedCode(t *testing.T) {
	wantLines(t, mustCompile(t, cuda("sm_80", `static __device__ int helper(int a) {
  return a ^ 9;
}
__device__ int f(int a, int b) {
  return helper(a) / b;
}`)), map[string]int{"xor.b32": 2, "div.s32": 5})
}
