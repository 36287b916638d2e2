package gallery

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/emulate"
	"ptxplay/internal/diag"
	"ptxplay/internal/workbench"
)

func TestEachExampleGivesWhatItExpects(t *testing.T) {
	examples, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	if len(examples) < 8 || examples[0].Category != "Mixed precision" {
		t.Fatalf("%d examples, the first in %q", len(examples), examples[0].Category)
	}
	bench := workbench.New(compile.Options{})
	defer bench.Close()
	for _, example := range examples {
		t.Run(example.ID, func(t *testing.T) {
			if slices.Contains([]string{example.Title, example.Category, example.Description, example.Expect.Because}, "") {
				t.Error("it needs a title, a category, a description and a reason for its result")
			}
			build, err := bench.Build(t.Context(), example.Document)
			if err != nil {
				t.Fatal(err)
			}
			for _, instruction := range example.Expect.Instructions {
				if !slices.Contains(strings.Fields(build.PTX), instruction) {
					t.Errorf("no %s in\n%s", instruction, build.PTX)
				}
			}
			outcome, err := build.Run(t.Context(), example.Launch, emulate.Options{Checks: true})
			if err != nil {
				t.Fatal(err)
			}
			if outcome.Return == nil || slices.ContainsFunc(outcome.Diagnostics, isProblem) || len(outcome.Findings) > 0 {
				t.Fatalf("the run is not clean: %+v", outcome)
			}
			if outcome.Return.Hex != example.Expect.Return {
				t.Errorf("it returns %s, want %s", outcome.Return.Hex, example.Expect.Return)
			}
		})
	}
}

// isProblem lets an example have a note, as for a proposal's spelling, but not one that offers a fix.
func isProblem(d workbench.Diagnostic) bool { return d.Severity != diag.Note || d.Fix != nil }
