package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"ptxplay/compile"
)

func TestDiagnostics(t *testing.T) {
	const redux = "__device__ int f(int a) {\n  return __nvvm_redux_sync_add(a, 1);\n}"
	const cycle = "define i32 @f() {\n  %x = add i32 %y, 1\n  %y = add i32 %x, 1\n  ret i32 %x\n}"
	const noSext = "llvm.nvvm.sext.clamp needs sm_70 and PTX 7.6; the target is sm_60 with "
	for _, c := range []struct {
		doc  compile.Document
		want string
	}{
		{ir("sm_80", "define void @f() {\n  %\"é\" = ad i32 1, 1\n}"), "2:10 error: expected instruction opcode"},
		{withOpt("O2", ir("sm_80", "define i32 @f() {\n  ret i32 %x\n}")), "2:11 error: use of undefined value '%x'"},
		{ir("sm_80", "define void @f() {"), "1:19 error: found end of file when expecting more instructions"},
		{ir("sm_80", cycle), "2:3 error: Instruction does not dominate all uses!\n  %y = add i32 %x, 1\n  %x = add i32 %y, 1"},
		{withOpt("O1", ir("sm_80", cycle)), "2:3 error: Instruction does not dominate all uses!\n  %y = add i32 %x, 1\n  %x = add i32 %y, 1"},
		{ir("sm_60", signExtend), "2:3 error: " + noSext + "PTX 5.0"},
		{withOpt("O2", withPTX("7.0", ir("sm_60", signExtend))), "2:0 error: " + noSext + "PTX 7.0"},
		{withPTX("7.0", ir("sm_100", rotate)), "0:0 error: sm_100 needs PTX 8.6; the target is PTX 7.0"},
		{ir("sm_50", "\ndefine ptr @f(i32 %n) {\n  %p = alloca i8, i32 %n\n  ret ptr %p\n}"),
			"3:3 error: this alloca needs sm_52 and PTX 7.3; the target is sm_50 with PTX 4.0"},
		{cuda("sm_80", "__device__ int f() {\n  /* é */ return x;\n}"), "2:18 error: use of undeclared identifier 'x'"},
		{cuda("sm_70", redux), "2:10 error: '__nvvm_redux_sync_add' needs sm_80 and PTX 7.0; the target is sm_70 with PTX 6.0"},
		{cuda("sm_80", "#pragma clang __debug crash\n"), "0:0 error: clang crashed on this source. " +
			"That is a bug in LLVM or nesting too deep for it; try undoing the last edit or another optimisation level"},
	} {
		if got := spell(compileTo(t, compiler, compile.StatusCompileError, c.doc).Diagnostics); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.doc.Source, got, c.want)
		}
	}
}

func TestWarningsComeWithThePTX(t *testing.T) {
	result := mustCompile(t, cuda("sm_80", "__device__ int f(int a) {\n  return a << 40;\n}"))
	if got, want := spell(result.Diagnostics), "2:12 warning: shift count >= width of type [-Wshift-count-overflow]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func spell(diagnostics []compile.Diagnostic) string {
	var lines []string
	for _, d := range diagnostics {
		lines = append(lines, fmt.Sprintf("%d:%d %s: %s", d.Line, d.Column, d.Severity, d.Message))
	}
	return strings.Join(lines, "\n")
}
