package toolchain

import (
	"path/filepath"
	"slices"
	"strings"

	"ptxplay/internal/base/sandbox"
)

// Binaries returns the files that may hold a tool's tables: the shared library whose name starts so, and the tool.
func (t *Toolchain) Binaries(tool, library string) []string {
	files := slices.DeleteFunc(t.Files(), func(file string) bool { return !strings.HasPrefix(filepath.Base(file), library) })
	onMacOS, _ := filepath.Glob(filepath.Join(filepath.Dir(tool), "../lib", library+".dylib"))
	return slices.Concat(files, onMacOS, []string{tool})
}

// SyntaxTree prints the declarations in CUDA, whatever its errors.
func (t *Toolchain) SyntaxTree(s Settings) sandbox.Command {
	clang := t.FrontEnd(s, false)
	clang.Args = append(slices.DeleteFunc(clang.Args, func(arg string) bool { return arg == "-emit-llvm" }), "-ast-dump", "-ferror-limit", "0")
	return clang
}

// Printer prints a module as LLVM has read it, valid or not.
func (t *Toolchain) Printer() sandbox.Command { return command(t.Opt, "-S", "-disable-verify") }
