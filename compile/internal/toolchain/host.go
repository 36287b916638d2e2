package toolchain

import (
	"slices"

	"ptxplay/internal/base/sandbox"
)

// Preprocessor expands the macros of CUDA, as FrontEnd would.
func (t *Toolchain) Preprocessor(s Settings) sandbox.Command {
	clang := t.FrontEnd(s, false)
	clang.Args[slices.Index(clang.Args, "-emit-llvm")] = "-E"
	return clang
}
