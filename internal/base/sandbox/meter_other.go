//go:build !linux

package sandbox

import "time"

// Wall time stands in where the clock of a running process cannot be read.
func (p *process) processorTime(since time.Time) time.Duration { return time.Since(since) }
