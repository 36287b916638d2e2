package compile

import (
	"context"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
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
func (j *job) expandedSource(ctx context.Context) (string, error) {
	if !cuda.HasMacros(j.tokens) {
		return j.unpruned, nil
	}
	unit := cuda.ExpansionUnit(cuda.Headers(j.tokens, j.included), j.unpruned)
	output, err := j.pool.Run(ctx, j.tools.Preprocessor(j.settings), unit)
	if err != nil || output.Ending != sandbox.Succeeded || len(output.Stdout) > j.limits.Source {
		return "", err
	}
	return cuda.Expanded(output.Stdout, strings.Count(j.source, "\n")+1), nil
}

// addLaunches has LLVM work out how host code launches each kernel. What it cannot is left unknown. Running out of time
// is an error, so that a source's proposal never depends on how busy the machine is.
func (j *job) addLaunches(ctx context.Context, signatures []Signature) error {
	if j.host == nil || !hostcode.HasLaunch(j.tokens) {
		return nil
	}
	expanded, err := j.expandedSource(ctx)
	if err != nil {
		return err
	}
	probe, settings := hostcode.NewProbe(expanded), j.settings
	settings.Level = "O2"
	for round := 0; probe != nil && round < maxProbeRounds; round++ {
		text := probe.Text()
		output, err := j.pool.Run(ctx, j.tools.FrontEnd(settings, false), cuda.ProbeUnit(text, j.included))
		if err != nil || llvmir.CountTokens(output.Stdout) > j.maxIRTokens() {
			return err
		}
		if output.Ending == sandbox.Succeeded {
			signature.Launches(llvmir.Parse(output.Stdout), signatures)
			break
		}
		if !probe.SetAside(message.Clang(output.Stderr, text, settings.Target)) {
			break
		}
	}
	return nil
}
