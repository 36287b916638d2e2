package compile

import (
	"context"

	"ptxplay/compile/internal/hlsl"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

// correctTruth gives HLSL's vectors of truth values their meaning, which takes clang's view of the source.
func (j *job) correctTruth(ctx context.Context) error {
	before, after := hlsl.Outline(j.declarations, j.tokens)
	tree, err := j.pool.Run(ctx, j.tools.HLSLSyntax(hlsl.Namespace), before+j.text+after)
	switch {
	case err != nil:
	case tree.Ending == sandbox.Succeeded:
		j.text, j.unsupported, err = hlsl.CorrectTruth(j.text, tree.Stdout, len(before))
	default:
		j.uncorrected = true
	}
	return err
}

// uncorrectedWarning is for a source that compiles, though its outline does not or its tree is past the output limit.
var uncorrectedWarning = Diagnostic{Severity: diag.Warning,
	Message: "this source is too long, or reopens namespace hlsl, so two faults of clang stay: " +
		"a true comparison of constant vectors is -1, and arithmetic on bool vectors has one bit"}
