package compile_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ptxplay/compile"
	"ptxplay/internal/base/document"
)

var compiler *compile.Compiler

func TestMain(m *testing.M) {
	compiler = compile.New(compile.Options{StartAhead: true, Limits: compile.Limits{Time: time.Minute}})
	status := m.Run()
	compiler.Close()
	os.Exit(status)
}

func ir(sm, source string) compile.Document {
	return compile.Document{Language: document.LLVM, Source: source, Target: compile.Target{SM: sm}}
}

func cuda(sm, source string) compile.Document {
	return compile.Document{Language: document.CUDA, Source: source, Target: compile.Target{SM: sm}}
}

func withOpt(opt string, doc compile.Document) compile.Document {
	doc.Opt = opt
	return doc
}

func withPTX(version string, doc compile.Document) compile.Document {
	doc.Target.PTX = version
	return doc
}

func compileTo(t testing.TB, c *compile.Compiler, want compile.Status, doc compile.Document) *compile.Result {
	t.Helper()
	result, err := c.Compile(t.Context(), doc)
	if err != nil {
		t.Fatal(err)
	}
	if result.Status != want {
		t.Fatalf("status %s, want %s: %+v", result.Status, want, result.Diagnostics)
	}
	return result
}

func mustCompile(t testing.TB, doc compile.Document) *compile.Result {
	t.Helper()
	return compileTo(t, compiler, compile.StatusOK, doc)
}

// oracle runs a tool as a user would at a shell.
func oracle(t *testing.T, tool, input, args string) string {
	t.Helper()
	cmd := exec.Command(tool, strings.Fields(args)...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v", tool, args, err)
	}
	return string(output)
}

// wantLines checks the source line of the first PTX line that holds each text.
func wantLines(t *testing.T, result *compile.Result, want map[string]int) {
	t.Helper()
	lines := strings.Split(result.PTX, "\n")
	if len(lines) != len(result.Lines) {
		t.Fatalf("%d lines of PTX, %d in the map", len(lines), len(result.Lines))
	}
	for text, line := range want {
		before, _, found := strings.Cut(result.PTX, text)
		if !found {
			t.Errorf("no %q in\n%s", text, result.PTX)
		} else if got := result.Lines[strings.Count(before, "\n")]; got != line {
			t.Errorf("%q maps to line %d, want %d; diagnostics: %+v", text, got, line, result.Diagnostics)
		}
	}
}

const (
	rotate = `define i32 @rotate(i32 %a, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)
  ret i32 %r
}`
	signExtend = `define i32 @f(i32 %a, i32 %n) {
  %r = call i32 @llvm.nvvm.sext.clamp(i32 %a, i32 %n)
  ret i32 %r
}`
)
