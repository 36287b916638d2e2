package compile

import (
	"context"
	"errors"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/hlsl"
	"ptxplay/compile/internal/keep"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/signature"
	"ptxplay/compile/internal/toolchain"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/sandbox"
)

var errTooMuchIR = errors.New("the IR has too many tokens")

// maxIRTokens bounds the memory of a job, which holds the tokens of each stage's IR.
func (c *Compiler) maxIRTokens() int { return c.limits.Output / 8 }

// A builder takes one variant of a job through the tools.
type builder struct {
	*job
	out build
	// tooling is the job's settings with the variant's version.
	tooling toolchain.Settings
	twin    bool
	// metered is the job's pool, with its runs counted on meter.
	metered *sandbox.Pool
	meter   sandbox.Meter
}

func (j *job) build(ctx context.Context, v variant, twin bool) build {
	return j.newBuilder(v, twin).run(ctx)
}

func (j *job) newBuilder(v variant, twin bool) *builder {
	b := &builder{job: j, out: build{variant: v}, tooling: j.settingsOf(v), twin: twin}
	b.metered = j.pool.Metered(&b.meter)
	return b
}

func (b *builder) run(ctx context.Context) build {
	module := b.translateSource(ctx)
	if module != nil && b.optimises(b.out.variant) {
		module = b.optimise(ctx, module)
	}
	if module != nil && b.inlinesMaths() {
		unlinked := module
		if module = b.linkMaths(ctx, module); module != nil && module != unlinked {
			module = b.optimise(ctx, module)
		}
	}
	if module != nil {
		b.emit(ctx, module)
	}
	b.out.processorTime = b.meter.Used()
	return b.out
}

func (b *builder) runTool(ctx context.Context, s stage, command sandbox.Command, input string) (output string, ok bool) {
	s.Output, b.out.err = b.metered.Run(ctx, command, input)
	if b.out.err == nil && s.tool != backEnd && llvmir.CountTokens(s.Stdout) > b.maxIRTokens() {
		b.out.err = errTooMuchIR
	}
	b.out.stages = append(b.out.stages, s)
	return s.Stdout, b.out.succeeded()
}

// translateSource gives the source as IR, or nil.
func (b *builder) translateSource(ctx context.Context) *llvmir.Module {
	if b.module != nil {
		if b.twin {
			return llvmir.Parse(b.module.WithLocations(cuda.SourceName, toolchain.Major(b.tools.Version) >= 22))
		}
		return b.module
	}
	settings, declarations := b.tooling, b.declarations
	settings.Unoptimised = b.optimises(b.out.variant)
	var command sandbox.Command
	var unit string
	if b.language == document.HLSL {
		command, unit = b.tools.HLSLFrontEnd(settings, b.twin), hlsl.Unit(declarations, b.text)
	} else {
		if b.out.keepCalls {
			declarations += cuda.Unfoldable(b.tokens)
		}
		command, unit = b.tools.FrontEnd(settings, b.twin), cuda.Unit(b.headers+declarations, b.text, b.out.keepUncalled)
	}
	ir, ok := b.runTool(ctx, stage{tool: frontEnd}, command, unit)
	if !ok {
		return nil
	}
	if b.twin {
		ir = llvmir.Parse(ir).WithDirectivesOnly()
	}
	if b.language != document.HLSL {
		return cuda.WithAttributes(llvmir.Parse(ir))
	}
	if b.out.refused = hlsl.Uniforms(ir, b.source, b.tokens); b.out.refused != nil {
		return nil
	}
	return hlsl.Retarget(ir)
}

// optimise runs opt. Proposal spellings pass through it hidden, so that it cannot take their landed form apart.
func (b *builder) optimise(ctx context.Context, module *llvmir.Module) *llvmir.Module {
	if b.out.keepCalls {
		module = keep.Hide(module, keep.Applies, keep.Effectful)
	} else if len(b.spellings) > 0 {
		module = keep.Hide(module, b.isProposal, keep.Pure)
	}
	ir, ok := b.runTool(ctx, stage{tool: optimiser, input: module}, b.tools.Optimiser(b.tooling), module.Source)
	switch {
	case !ok:
		return nil
	case b.out.keepCalls || len(b.spellings) > 0:
		return keep.Reveal(ir)
	}
	return llvmir.Parse(ir)
}

func (b *builder) emit(ctx context.Context, module *llvmir.Module) {
	if len(b.spellings) > 0 {
		module = b.spellings.Translate(module)
	}
	if b.out.keepCalls {
		module = keep.Pin(module)
	}
	if !b.inlinesMaths() {
		if module = b.linkMaths(ctx, module); module == nil {
			return
		}
	}
	b.out.final = module
	llc := b.tools.BackEnd(b.tooling)
	if b.twin {
		llc.Args = append(llc.Args, signature.FrameRemarks)
	}
	b.runTool(ctx, stage{tool: backEnd, input: module}, llc, module.Source)
}
