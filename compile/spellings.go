package compile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/llvmir"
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

// adoptSpellings finds the proposal spellings that the source calls and the toolchain lacks, and notes each once.
func (j *job) adoptSpellings(ctx context.Context) error {
	j.spellings = spelling.Set{}
	for _, call := range j.calls {
		s, known := spelling.Known[call.name]
		if _, adopted := j.spellings[call.name]; !known || adopted {
			continue
		}
		lacked, err := j.lacking(ctx, j.language)
		if err != nil {
			return err
		}
		if _, lacks := lacked[call.name]; !lacks {
			continue
		}
		j.spellings[call.name], j.spellings[s.Intrinsic] = s, s
		j.notes = append(j.notes, call.diagnostic(diag.Note, s.Note(call.name, j.info.Version)))
		// In CUDA only clang knows whether the call is compiled, so it does the refusing.
		switch needs := j.unmet(s); {
		case j.language == document.HLSL:
			j.declarations += s.Declaration("")
		case j.language == document.CUDA && needs == Target{}:
			j.declarations += `extern "C" ` + s.Declaration(", device")
		case j.language == document.CUDA:
			features := needs.SM + ",ptx" + strings.ReplaceAll(needs.PTX, ".", "")
			j.declarations += `extern "C" ` + s.Declaration(fmt.Sprintf(`, device, unavailable("needs target feature %s")`, features))
		}
	}
	return nil
}

// unmet is the parts of the target that must rise for a spelling.
func (j *job) unmet(s spelling.Spelling) (needs Target) {
	if toolchain.Compare(j.settings.Target.SM, s.Needs.SM) < 0 {
		needs.SM = s.Needs.SM
	}
	if toolchain.Compare(j.settings.Target.PTX, s.Needs.PTX) < 0 {
		needs.PTX = s.Needs.PTX
	}
	return needs
}

// misusedSpellings returns the errors in IR's calls to proposal spellings, which LLVM cannot judge.
func (j *job) misusedSpellings() []Diagnostic {
	var list []Diagnostic
	for _, call := range j.calls {
		s, translated := j.spellings[call.name]
		switch needs, target := j.unmet(s), j.settings.Target; {
		case !translated || j.module == nil || len(list) == maxNotes:
		case !s.Fits(call.ir):
			list = append(list, call.diagnostic(diag.Error, fmt.Sprintf("%s has the type %s, which this call does not match", call.name, s.Type())))
		case needs != Target{}:
			d := call.diagnostic(diag.Error, fmt.Sprintf("%s needs %s and PTX %s; the target is %s with PTX %s",
				call.name, s.Needs.SM, s.Needs.PTX, target.SM, target.PTX))
			d.Needs = needs
			list = append(list, d)
		}
	}
	return list
}

func (j *job) isProposal(call llvmir.Call) bool {
	_, translated := j.spellings[call.Callee.Name()]
	return translated
}

// isAboutOurDeclaration picks out clang's warning of an unused result, which it would not give for a real builtin.
func (j *job) isAboutOurDeclaration(d Diagnostic) bool {
	return strings.Contains(d.Message, "declared with const attribute") && slices.ContainsFunc(j.calls, func(call sourceCall) bool {
		_, translated := j.spellings[call.name]
		return translated && call.line == d.Line && call.column == d.Column
	})
}
