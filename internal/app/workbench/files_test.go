package workbench

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

const (
	includingKernel = "#include \"lib/put.h\"\n__global__ void k(int *y) {\n  put(y, 1);\n  put(y, 64);\n}\n"
	putHeader       = "// Stores.\n\n__device__ __noinline__ void put(int *y, int i) {\n  y[i] = i;\n}\n"
)

func withHeader(header string) document.Document {
	return document.Document{Language: document.CUDA, Source: includingKernel, Files: []document.File{{Name: "lib/put.h", Source: header}}}
}

func TestBreakpointsAndFindingsKnowTheirFile(t *testing.T) {
	t.Parallel()
	for _, compiler := range []document.Compiler{document.Clang, document.NVCC} {
		doc := withHeader("\uFEFF" + strings.NewReplacer("\n", "\r\n", " = ", "\u00a0= ").Replace(putHeader))
		doc.Compiler = compiler
		b := buildDocument(t, doc)
		if strings.Contains(b.PTX, "NVIDIA") != doc.UsesNVCC() {
			t.Errorf("%s did not compile it: %.80q", compiler, b.PTX)
		}
		launch := document.Launch{Args: []document.Argument{{Type: "s32", Buffer: &document.Buffer{Count: 64}}}}
		session, err := b.Debug(t.Context(), launch, emulate.Options{})
		if err != nil {
			t.Fatal(compiler, err)
		}
		// The main source has code on line 4 too.
		session.SetBreakpoints(document.Breakpoints{Files: map[string][]int{"lib/put.h": {4}}})
		var stops []diag.Position
		for session.Move(t.Context(), emulate.Continue) == nil && session.State().Stopped == emulate.AtBreakpoint {
			stops = append(stops, b.Position(session.State().Line))
		}
		store := diag.Position{File: "lib/put.h", Line: 4}
		if !slices.Equal(stops, []diag.Position{store, store}) {
			t.Errorf("%s: stops at %v", compiler, stops)
		}
		outcome := session.Outcome(session.State().Result)
		finding, fault := outcome.Findings[0], outcome.Diagnostics[len(outcome.Diagnostics)-1]
		if finding.SourceFile != store.File || finding.SourceLine != store.Line || fault.File != store.File || fault.Line != store.Line {
			t.Errorf("%s: the overrun is %+v and %+v", compiler, finding, fault)
		}
		if put, err := b.Entry("put"); err != nil || put.File != store.File {
			t.Errorf("%s: put is in %q (%v)", compiler, put.File, err)
		}
	}
}

func TestWhatIsWrongWithAFileIsSaidOfThatFile(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]struct{ message, fixedFile, fixed string }{
		"\x7fELF":                   {message: "compiled code"},
		"```\n" + putHeader + "```": {"", "lib/put.h", "y[i] = i;"},
		"int a = 2 − 1;":            {"typographic", "lib/put.h", "int a = 2 - 1;"},
		`#include "../more/b.h"`:    {"more/b.h", "more/b.h", ""},
		`#include "../../b.h"`:      {message: "b.h"},
	} {
		d := buildDocument(t, withHeader(header)).Diagnostics[0]
		if d.File != "lib/put.h" || !strings.Contains(d.Message, want.message) {
			t.Errorf("%q: %+v", header, d)
		}
		if d.Fix == nil != (want.fixedFile == "") {
			t.Errorf("%q: the fix is %+v", header, d.Fix)
		} else if d.Fix != nil && (d.Fix.Patch.File != want.fixedFile || !strings.Contains(*d.Fix.Patch.Source, want.fixed)) {
			t.Errorf("%q: the fix is %+v", header, d.Fix.Patch)
		}
	}
}

func TestHasMain(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"int main() {}": true,
		"int\nmain (int argc, char *argv[])\n{\n}": true,
		"int main(void) // (the start;\n{}":        true,
		"auto main() -> int try {} catch (...) {}": true,
		"int main();":                        false,
		"// int main() {}":                   false,
		"/*\nint main() {}\n*/":              false,
		`const char *s = "int main() {}";`:   false,
		"int domain() {} int main_loop() {}": false,
	} {
		inMain := document.Document{Language: document.CUDA, Source: source}
		if HasMain(inMain) != want || HasMain(withHeader(source)) != want {
			t.Errorf("%q: want %v", source, want)
		}
	}
}
