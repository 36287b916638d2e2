package compile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ptxplay/compile"
	"ptxplay/internal/base/standin"
)

func TestAssemble(t *testing.T) {
	folder := standin.Folder(t, compiler.Info().LLC)
	c := compile.New(compile.Options{LLVMDir: folder, PTXAS: folder})
	defer c.Close()
	assemble := func(ptx, sm string) *compile.Assembly {
		t.Helper()
		assembly, err := c.Assemble(t.Context(), ptx, sm)
		if err != nil {
			t.Fatal(err)
		}
		return assembly
	}

	function := compile.Usage{Name: "_Z1fi", Stack: 64}
	kernel := func(registers int) compile.Usage {
		return compile.Usage{Name: "k", Kernel: true, Registers: registers, Stack: 8, SpillStores: 4, SpillLoads: 12, Shared: 128}
	}
	for ptx, want := range map[string][]compile.Usage{
		strings.Repeat(" ", 1<<20) + ".entry k": {kernel(6), function},
		".extern .entry k":                      {kernel(24), function},
		".func":                                 {function},
	} {
		if got := assemble(ptx, "sm_90"); got.Status != compile.StatusOK || len(got.Diagnostics) > 0 || !slices.Equal(got.Functions, want) {
			t.Errorf("%s: %+v", strings.TrimSpace(ptx), got)
		}
	}
	for target, want := range map[string]string{"sm_35": "sm_75", "sm_80": "sm_90", "sm_90a": "sm_90a", "sm_130": "sm_100a"} {
		got := assemble(".entry k", target)
		if said := len(got.Diagnostics) == 1 && strings.Contains(got.Diagnostics[0].Message, "has no "+target); got.SM != want || said != (target != want) {
			t.Errorf("%s: %+v", target, got)
		}
	}
	for ptx, want := range map[string]compile.Diagnostic{
		"\n\nbogus": {Severity: "error", Line: 3, Message: "Not a name of any known instruction: 'bogus'"},
		"temporary": {Severity: "error", Message: "ptxas failed without giving a reason, so the PTX may still be valid"},
	} {
		if got := assemble(ptx, "sm_90"); got.Status != compile.StatusCompileError || !slices.Equal(got.Diagnostics, []compile.Diagnostic{want}) {
			t.Errorf("%q: %+v", ptx, got)
		}
	}

	kept, absent := filepath.Join(folder, "kept"), filepath.Join(folder, "absent")
	if err := os.WriteFile(kept, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{kept, absent} {
		if got := assemble("// open "+path+"\n.entry k", "sm_90"); (len(got.Diagnostics) == 0) != c.Info().Confined {
			t.Errorf("opening %s: %+v", path, got)
		}
	}
}

func TestAssembleHasATimeLimit(t *testing.T) {
	folder := standin.Folder(t, compiler.Info().LLC)
	c := compile.New(compile.Options{LLVMDir: folder, PTXAS: folder, Limits: compile.Limits{Time: 100 * time.Millisecond}})
	defer c.Close()
	got, err := c.Assemble(t.Context(), ".entry spin", "sm_90")
	if err != nil || got.Status != compile.StatusLimit || !strings.Contains(got.Diagnostics[0].Message, "limit of 100ms") {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestFindingTheAssembler(t *testing.T) {
	folder, toolkit, empty := standin.Folder(t, compiler.Info().LLC), t.TempDir(), t.TempDir()
	if err := os.Symlink(folder, filepath.Join(toolkit, "bin")); err != nil {
		t.Fatal(err)
	}
	for _, env := range [][2]string{{folder, empty}, {empty, toolkit}} {
		t.Setenv("XDG_DATA_HOME", empty)
		t.Setenv("PATH", env[0])
		t.Setenv("CUDA_HOME", env[1])
		c := compile.New(compile.Options{LLVMDir: folder})
		if version, _ := c.Assembler(); version != "13.0.1" {
			t.Errorf("with PATH and CUDA_HOME %v: version %q", env, version)
		}
		c.Close()
	}
	c := compile.New(compile.Options{LLVMDir: empty, PTXAS: empty})
	defer c.Close()
	if _, err := c.Assemble(t.Context(), "", ""); !errors.Is(err, compile.ErrNoAssembler) {
		t.Errorf("with none: %v", err)
	}
}
