package compile

import (
	"strings"

	"ptxplay/internal/base/sandbox"
)

// commands spells a build for a shell. Where the playground changed the IR between the tools, only the last step
// has an equivalent, and it starts from Result.IR.
func (p *pipeline) commands(b build) []string {
	llc := func(input string) string {
		return spell(llcTool, p.tools.BackEnd(p.settingsOf(b.variant)), input, "output.ptx")
	}
	switch {
	case b.final == nil:
		return nil
	case b.final.Source == p.source:
		return []string{llc("source.ll")}
	}
	untouched := len(b.stages) == 2 && b.final.Source == b.stages[0].Stdout && !p.front.outline().bare && len(b.spellings) == 0
	if first := p.front.firstCommand(b); untouched && first != "" {
		return []string{first, llc("final.ll")}
	}
	return []string{llc("final.ll")}
}

func spell(tool string, command sandbox.Command, input, output string) string {
	return tool + " " + strings.Join(command.Args, " ") + " " + input + " -o " + output
}
