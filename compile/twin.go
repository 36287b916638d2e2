package compile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"ptxplay/internal/base/sandbox"
)

const (
	// A twin may take twinFactor times the processor time of the plain build, and twinSlack more. The slack covers
	// loading the tools, which only one of the two may have to do.
	twinFactor = 3
	twinSlack  = 300 * time.Millisecond
	// twinPoll is how often a twin that is late has its time read.
	twinPoll = 20 * time.Millisecond
	// maxSlowTwins is how many sources are remembered to have one.
	maxSlowTwins = 1024
)

var errSlowTwin = errors.New("the line map's build takes too long")

// needsTwin is true also when the back end failed on generated IR, since the twin's IR tells where.
func (b build) needsTwin() bool {
	return b.succeeded() || b.aboutMaths != nil || b.final != nil && len(b.stages) > 1
}

// buildBoth makes the build that users see and, beside it, its twin with debug information.
func (p *pipeline) buildBoth(ctx context.Context, v variant) builds {
	finish := p.startTwin(ctx, v)
	plain := p.build(ctx, v, false, &sandbox.Meter{})
	return builds{plain, finish(plain)}
}

// startTwin returns the function that waits for the twin, for as long as the plain build makes that worthwhile.
func (p *pipeline) startTwin(ctx context.Context, v variant) (finish func(plain build) build) {
	if p.slowTwins.Contains(p.twinKey()) {
		return func(build) build { return build{variant: v, translation: translation{err: errSlowTwin}} }
	}
	ctx, abandon := context.WithCancel(ctx)
	meter := &sandbox.Meter{}
	done := make(chan build, 1)
	go func() {
		twin := build{variant: v}
		// A panic here would be beyond the caller's recovery. It costs the line map instead.
		defer func() {
			if cause := recover(); cause != nil {
				twin.err = fmt.Errorf("the line map's build panicked: %v", cause)
			}
			done <- twin
		}()
		twin = p.build(ctx, v, true, meter)
	}()
	return func(plain build) build {
		defer abandon()
		allowed := twinSlack + min(twinFactor*plain.processorTime, plain.processorTime+p.limits.Time/4)
		for plain.needsTwin() && meter.Used() <= allowed {
			select {
			case twin := <-done:
				return twin
			case <-time.After(twinPoll):
			}
		}
		abandon()
		twin := <-done
		if plain.needsTwin() && twin.err != nil {
			p.slowTwins.Add(p.twinKey(), struct{}{})
		}
		return twin
	}
}

// twinKey leaves out the PTX version, since one request may be built for several.
func (p *pipeline) twinKey() [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(nil, p.language, p.settingsOf(variant{}), p.keepCalls, p.source))
}
