package compile

import (
	"cmp"
	"context"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/spelling"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/sandbox"
)

// hlslFrontEnd has clang compile HLSL for DirectX, and retargets the IR.
type hlslFrontEnd struct {
	clangSource
	// uncorrected is set when correctTruth could not read the source.
	uncorrected bool
}

func newHLSLFrontEnd(r *request, doc Document) *hlslFrontEnd {
	f := &hlslFrontEnd{clangSource: clangSource{request: r, tokens: ctext.Scan(r.source), text: r.source}}
	f.calls = callsInText(f.tokens, hlsl.Intrinsics)
	f.noteIgnoredFlags(doc.Flags)
	return f
}

func (f *hlslFrontEnd) prepare(ctx context.Context) ([]Diagnostic, error) {
	if err := f.declareSpellings(ctx, func(s spelling.Spelling) string { return s.Declaration("") }); err != nil {
		return nil, err
	}
	if unsupported := hlsl.Unsupported(f.tokens); unsupported != nil {
		return unsupported, nil
	}
	return f.correctTruth(ctx)
}

// correctTruth gives HLSL's vectors of truth values their meaning, which takes clang's view of the source.
func (f *hlslFrontEnd) correctTruth(ctx context.Context) (unsupported []Diagnostic, err error) {
	before, after := hlsl.Outline(f.declarations, f.tokens)
	tree, err := f.pool.Run(ctx, f.tools.HLSLSyntax(hlsl.Namespace), before+f.text+after)
	switch {
	case err != nil:
	case tree.Ending == sandbox.Succeeded:
		f.text, unsupported, err = hlsl.CorrectTruth(f.text, tree.Stdout, len(before))
	default:
		f.uncorrected = true
	}
	return unsupported, err
}

// needsOptimiser is always true, since HLSL's intrinsics must be inlined.
func (f *hlslFrontEnd) needsOptimiser(variant) bool { return true }

func (f *hlslFrontEnd) translate(ctx context.Context, pass pass) translation {
	t, ir := f.runClang(ctx, pass, f.tools.HLSLFrontEnd, hlsl.Unit(f.declarations, f.text))
	if ir == "" {
		return t
	}
	if t.refused = hlsl.Uniforms(ir, f.source, f.tokens); t.refused == nil {
		t.module = hlsl.Retarget(ir)
	}
	return t
}

func (f *hlslFrontEnd) build(ctx context.Context, v variant, attempt attempt) builds {
	return attempt(ctx, v)
}

func (f *hlslFrontEnd) messages(stderr string, target Target) []Diagnostic {
	list := f.readMessages(stderr, target)
	for i, d := range list {
		if _, wrong, _ := cuda.Suggested(d.Message); wrong != "" {
			list[i].Message = cmp.Or(hlsl.Absent(wrong), d.Message)
		}
	}
	f.suggestNames(list, func() []string { return hlsl.Intrinsics })
	return list
}

func (f *hlslFrontEnd) firstCommand(build) string { return "" }

func (f *hlslFrontEnd) describe(_ context.Context, made builds, result *Result) error {
	f.describeFunctions(made, result)
	f.spellDirections(result.Signatures)
	if f.uncorrected {
		result.Diagnostics = append(result.Diagnostics, uncorrectedWarning)
	}
	return nil
}

// uncorrectedWarning is for a source that compiles, though its outline does not or its tree is past the output limit.
var uncorrectedWarning = Diagnostic{Severity: diag.Warning,
	Message: "this source is too long, or reopens namespace hlsl, so two faults of clang stay: " +
		"a true comparison of constant vectors is -1, and arithmetic on bool vectors has one bit"}

// spellDirections restores HLSL's out and inout, which debug information shows as references.
func (f *hlslFrontEnd) spellDirections(signatures []Signature) {
	for _, s := range signatures {
		for i, p := range s.Params {
			if typ, _, isReference := strings.Cut(p.SourceType, "&"); isReference {
				s.Params[i].SourceType = hlsl.Direction(f.tokens, s.Line, p.Name) + " " + typ
			}
		}
	}
}
