// Package standin gives tests a second LLVM and a ptxas, which are too large to install for them.
package standin

import (
	"bytes"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The program is in C because a confined process can neither start a shell nor fork.
//
//go:embed testdata/standin.c
var source []byte

// Folder returns a new folder with stand-ins named llc-19 and ptxas, and links to some real programs.
func Folder(t testing.TB, linked ...string) string {
	t.Helper()
	folder := t.TempDir()
	cc := exec.CommandContext(t.Context(), "cc", "-w", "-x", "c", "-o", filepath.Join(folder, "ptxas"), "-")
	cc.Stdin = bytes.NewReader(source)
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.Link(filepath.Join(folder, "ptxas"), filepath.Join(folder, "llc-19")); err != nil {
		t.Fatal(err)
	}
	for _, program := range linked {
		if err := os.Symlink(program, filepath.Join(folder, filepath.Base(program))); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
