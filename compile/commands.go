package compile

import (
	"strings"

	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
)

// commands spells a build for a shell. Where the playground changed the IR between the tools, only the last step
// has an equivalent, and it starts from Result.IR.
func (j *job) commands(b build) []string {
	settings := j.settingsOf(b.variant)
	spell := func(tool string, command sandbox.Command, input, output string) string {
		return tool + " " + strings.Join(command.Args, " ") + " " + input + " -o " + output
	}
	llc := func(input string) string { return spell(backEnd, j.tools.BackEnd(settings), input, "output.ptx") }
	switch {
	case b.final == nil:
		return nil
	case b.final.Source == j.source:
		return []string{llc("source.ll")}
	case len(b.stages) != 2 || b.final.Source != b.stages[0].Stdout || j.bare || len(j.spellings) > 0:
	case j.language == document.CUDA:
		return []string{spell("clang++", toolchain.Driver(settings), "source.cu", "final.ll"), llc("final.ll")}
	case j.language == document.LLVM && b.stages[0].input.Source == j.source:
		return []string{spell(optimiser, j.tools.Optimiser(settings), "source.ll", "final.ll"), llc("final.ll")}
	}
	return []string{llc("final.ll")}
}
