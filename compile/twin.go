package compile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"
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
func (j *job) buildBoth(ctx context.Context, v variant) (plain, twin build) {
	finish := j.startTwin(ctx, v)
	plain = j.build(ctx, v, false)
	return plain, finish(plain)
}

// startTwin returns the function that waits for the twin, for as long as the plain build makes that worthwhile.
func (j *job) startTwin(ctx context.Context, v variant) (finish func(plain build) build) {
	if j.slowTwins.Contains(j.twinKey()) {
		return func(build) build { return build{variant: v, err: errSlowTwin} }
	}
	ctx, abandon := context.WithCancel(ctx)
	builder := j.newBuilder(v, true)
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
		twin = builder.run(ctx)
	}()
	return func(plain build) build {
		defer abandon()
		allowed := twinSlack + min(twinFactor*plain.processorTime, plain.processorTime+j.limits.Time/4)
		for plain.needsTwin() && builder.meter.Used() <= allowed {
			select {
			case twin := <-done:
				return twin
			case <-time.After(twinPoll):
			}
		}
		abandon()
		twin := <-done
		if plain.needsTwin() && twin.err != nil {
			j.slowTwins.Add(j.twinKey(), struct{}{})
		}
		return twin
	}
}

// twinKey leaves out the PTX version, since one request may be built for several.
func (j *job) twinKey() [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(nil, j.language, j.settingsOf(variant{}), j.keepCalls, j.source))
}
