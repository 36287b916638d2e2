package compile

import (
	"context"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/joined"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/signature"
	"ptxplay/internal/base/sandbox"
)

type (
	// Launch is what constants tell of a kernel's launch in host code.
	Launch = signature.Launch
	// LaunchArgument is what they tell of one of its arguments.
	LaunchArgument = signature.Argument
)

// maxProbeRounds bounds the builds that are spent on a probe of host code.
const maxProbeRounds = 4

// expandedSource is the source with its host code, after the preprocessor. It is empty if that refuses it.
func (f *cudaFrontEnd) expandedSource(ctx context.Context) (string, error) {
	if !cuda.HasMacros(f.tokens) {
		return f.unpruned, nil
	}
	unit := cuda.ExpansionUnit(cuda.Headers(f.tokens, f.included), f.unpruned)
	output, err := f.pool.Run(ctx, f.tools.Preprocessor(f.settings), unit)
	if err != nil || output.Ending != sandbox.Succeeded || len(output.Stdout) > f.limits.Source {
		return "", err
	}
	return cuda.Expanded(output.Stdout, strings.Count(f.source, "\n")+1, f.files.Line), nil
}

// addLaunches has LLVM work out how host code launches each kernel. What it cannot is left unknown. Running out of time
// is an error, so that a source's proposal never depends on how busy the machine is.
func (f *cudaFrontEnd) addLaunches(ctx context.Context, signatures []Signature) error {
	if f.host == nil || !hostcode.HasLaunch(f.tokens) {
		return nil
	}
	expanded, err := f.expandedSource(ctx)
	if err != nil {
		return err
	}
	probe, settings := hostcode.NewProbe(expanded), f.settings
	settings.Level = "O2"
	for round := 0; probe != nil && round < maxProbeRounds; round++ {
		text := probe.Text()
		output, err := f.pool.Run(ctx, f.tools.FrontEnd(settings, false), cuda.ProbeUnit(text, f.included))
		if err != nil || llvmir.CountTokens(output.Stdout) > f.maxIRTokens() {
			return err
		}
		if output.Ending == sandbox.Succeeded {
			signature.Launches(llvmir.Parse(output.Stdout), signatures)
			break
		}
		if !probe.SetAside(message.Clang(output.Stderr, joined.Single(text), settings.Target)) {
			break
		}
	}
	return nil
}
