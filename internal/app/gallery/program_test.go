package gallery

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/internal/app/program"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/document"
)

func checkProgram(t *testing.T, bench *workbench.Workbench, example Example) {
	t.Helper()
	if example.Compiler != document.NVCC {
		// The page shows this build until the program runs.
		live, err := bench.Build(t.Context(), example.Document)
		if err != nil || !live.HasMain || slices.ContainsFunc(live.Diagnostics, isProblem) {
			t.Errorf("clang's build is not that of a clean program: %v, %+v", err, live)
		}
	}
	built, err := program.Build(t.Context(), bench, example.Document)
	if err != nil {
		t.Fatal(err)
	}
	got, err := program.NewRunner(0).Run(t.Context(), built, program.Options{Checks: true})
	if err != nil {
		t.Fatal(err)
	}
	if missing := bench.Toolkit().Missing; missing != "" {
		if got.Status == workbench.OK || !strings.Contains(got.Message, missing) {
			t.Errorf("without the toolkit it ends with %s: %s", got.Status, got.Message)
		}
		return
	}
	want := example.Expect
	if got.Status != workbench.OK || got.ExitCode != 0 || slices.ContainsFunc(got.Diagnostics, isProblem) {
		t.Fatalf("it ends with %s and %d: %+v %s", got.Status, got.ExitCode, got.Diagnostics, got.Stderr)
	}
	if got.Stdout != want.Stdout || len(got.Launches) != want.Launches {
		t.Errorf("it prints %q in %d launches, want %q in %d", got.Stdout, len(got.Launches), want.Stdout, want.Launches)
	}
	same := func(f program.Finding, w Finding) bool { return f.Kind == w.Kind && f.At.Line == w.Line }
	if !slices.EqualFunc(got.Findings, want.Findings, same) {
		t.Errorf("it finds %+v, want %+v", got.Findings, want.Findings)
	}
	for _, instruction := range want.Instructions {
		has := func(module *workbench.Build) bool { return slices.Contains(strings.Fields(module.PTX), instruction) }
		if !slices.ContainsFunc(built.Modules, has) {
			t.Errorf("no module has %s", instruction)
		}
	}
}
