package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

func (p *process) processorTime(time.Time) time.Duration {
	if !p.alive() {
		return p.state.UserTime() + p.state.SystemTime()
	}
	// This is the clock that clock_getcpuclockid gives.
	const scheduledTime = 2
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^p.Pid<<3|scheduledTime), &used) // It fails only for a process that has just ended.
	return time.Duration(used.Nano())
}
