package compile

import (
	"context"
	"fmt"
	"strings"

	"ptxplay/compile/internal/spelling"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
)

// maxNotes bounds the notes of each kind.
const maxNotes = 50

// lacking returns the spellings that the toolchain does not have in a language. It asks on first need.
func (c *Compiler) lacking(ctx context.Context, language document.Language) (spelling.Set, error) {
	if set, asked := c.lackedSpellings.Load(language); asked {
		return set.(spelling.Set), nil
	}
	// clang has a builtin only on targets that have its instruction, and does not know all of llc's suffixed ones.
	newest := toolchain.Settings{Triple: toolchain.DefaultTriple, Level: "O0", Target: Target{
		SM: strings.TrimRight(c.targets.SMs[len(c.targets.SMs)-1], "af"), PTX: c.targets.Versions[len(c.targets.Versions)-1],
	}}
	command, probe := c.tools.Echo(), spelling.IntrinsicProbe()
	switch language {
	case document.CUDA:
		command, probe = c.tools.FrontEnd(newest, false), spelling.BuiltinProbe("__attribute__((device))")
	case document.HLSL:
		command, probe = c.tools.HLSLFrontEnd(newest, false), spelling.BuiltinProbe("")
	}
	output, err := c.pool.Run(ctx, command, probe)
	if err != nil {
		return nil, err
	}
	if output.Ending != sandbox.Succeeded {
		return nil, fmt.Errorf("asking LLVM for its intrinsics: %.200s", output.Stderr)
	}
	set := spelling.Lacking(output.Stdout)
	c.lackedSpellings.Store(language, set)
	return set, nil
}

// unmet is the parts of the target that must rise for a spelling.
func (r *request) unmet(s spelling.Spelling) (needs Target) {
	if toolchain.Compare(r.settings.Target.SM, s.Needs.SM) < 0 {
		needs.SM = s.Needs.SM
	}
	if toolchain.Compare(r.settings.Target.PTX, s.Needs.PTX) < 0 {
		needs.PTX = s.Needs.PTX
	}
	return needs
}

// findSpellings finds the proposal spellings that a source calls and the toolchain lacks. It notes each once, and
// lists them in the order of their first calls.
func (r *request) findSpellings(ctx context.Context, o *sourceOutline) (spelling.Set, []spelling.Spelling, error) {
	set := spelling.Set{}
	var list []spelling.Spelling
	for _, call := range o.calls {
		s, known := spelling.Known[call.name]
		if _, found := set[call.name]; !known || found {
			continue
		}
		lacked, err := r.lacking(ctx, r.language)
		if err != nil {
			return nil, nil, err
		}
		if _, lacks := lacked[call.name]; lacks {
			set[call.name], set[s.Intrinsic], list = s, s, append(list, s)
			o.notes = append(o.notes, call.diagnostic(diag.Note, s.Note(call.name, r.info.Version)))
		}
	}
	return set, list, nil
}
