package compile

import (
	"context"
	"strings"
	"time"

	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/compile/internal/llvmir"
	"ptxplay/compile/internal/message"
	"ptxplay/compile/internal/sandbox"
	"ptxplay/compile/internal/signature"
)

type (
	// Launch is what constants tell of a kernel's launch in host code.
	Launch = signature.Launch
	// LaunchArgument is what they tell of one of its arguments.
	LaunchArgument = signature.Argument
)

const (
	// maxProbeRounds bounds the builds that are spent on a probe of host code.
	maxProbeRounds = 4
	// probeShare is the part of the time that is left which they may take, since the compile is whole without them.
	probeShare = 4
)

// expandedSource is the source with its host code, after the preprocessor. It is empty if that fails.
func (j *job) expandedSource(ctx context.Context) string {
	if j.expanded == "" && !cuda.HasMacros(j.tokens) {
		j.expanded = j.unpruned
	} else if j.expanded == "" {
		unit := cuda.ExpansionUnit(cuda.Headers(j.tokens, j.included), j.unpruned)
		if output, err := j.pool.Run(ctx, j.tools.Preprocessor(j.settings), unit); err == nil && output.Ending == sandbox.Succeeded {
			j.expanded = cuda.Expanded(output.Stdout, strings.Count(j.source, "\n")+1)
		}
	}
	return j.expanded
}

// addLaunches has LLVM work out how host code launches each kernel. What it cannot is left unknown.
func (j *job) addLaunches(ctx context.Context, signatures []Signature) {
	if j.host == nil || !hostcode.HasLaunch(j.tokens) {
		return
	}
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, time.Until(deadline)/probeShare)
	defer cancel()
	probe := hostcode.NewProbe(j.expandedSource(ctx))
	settings := j.settings
	settings.Level = "O2"
	for round := 0; probe != nil && round < maxProbeRounds; round++ {
		text := probe.Text()
		output, err := j.pool.Run(ctx, j.tools.FrontEnd(settings, false), cuda.ProbeUnit(text, j.included))
		if err != nil || llvmir.CountTokens(output.Stdout) > j.maxIRTokens() {
			return
		}
		if output.Ending == sandbox.Succeeded {
			signature.Launches(llvmir.Parse(output.Stdout), signatures)
			return
		}
		if !probe.SetAside(message.Clang(output.Stderr, text, settings.Target)) {
			return
		}
	}
}
