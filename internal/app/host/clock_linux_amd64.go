package host

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"ptxplay/internal/base/sandbox"
)

const (
	// startDate is 2025-01-01, as the time since 1970.
	startDate = 1_735_689_600 * time.Second
	// tick is how far a reading moves the clock, so that no interval is zero and a loop that watches the clock ends.
	tick = 10 * time.Microsecond
	// pollInterval is how often a wait with a timeout looks again.
	pollInterval = time.Millisecond
)

// origin is what a clock shows as the program starts.
func origin(clock int32) time.Duration {
	if clock == unix.CLOCK_REALTIME || clock == unix.CLOCK_REALTIME_COARSE || clock == unix.CLOCK_TAI {
		return startDate
	}
	return 0
}

func (r *run) tellTime(call sandbox.SystemCall) int64 {
	r.Advance(tick)
	first, second := call.Args[0], call.Args[1]
	var address uint64
	var value any
	var result int64
	switch call.Number {
	case unix.SYS_CLOCK_GETTIME:
		address, value = second, unix.NsecToTimespec(int64(origin(int32(first))+r.clock))
	case unix.SYS_CLOCK_GETRES:
		address, value = second, unix.Timespec{Nsec: 1}
	case unix.SYS_GETTIMEOFDAY:
		address, value = first, unix.NsecToTimeval(int64(startDate+r.clock))
	case unix.SYS_TIME:
		result = int64((startDate + r.clock) / time.Second)
		address, value = first, result
	case unix.SYS_TIMES:
		result = int64(r.clock / (10 * time.Millisecond))
		address, value = first, unix.Tms{Utime: result}
	case unix.SYS_GETRUSAGE:
		address, value = second, unix.Rusage{Utime: unix.NsecToTimeval(int64(r.clock))}
	}
	if address == 0 {
		return result
	}
	return r.store(address, value, result)
}

// timeUntil reads a timespec, and gives how long it is from now.
func (r *run) timeUntil(clock int32, absolute bool, address uint64) (time.Duration, unix.Errno) {
	var spec unix.Timespec
	if !r.load(address, &spec) {
		return 0, unix.EFAULT
	}
	if spec.Sec < 0 || spec.Nsec < 0 || spec.Nsec >= int64(time.Second) {
		return 0, unix.EINVAL
	}
	const longest = 1 << 32 // seconds, which a Duration can hold
	duration := time.Duration(min(spec.Sec, longest))*time.Second + time.Duration(spec.Nsec)
	if absolute {
		duration -= origin(clock) + r.clock
	}
	return max(duration, 0), 0
}

func (r *run) sleep(call sandbox.SystemCall, clock int32, absolute bool, address uint64) int64 {
	duration, errno := r.timeUntil(clock, absolute, address)
	if errno != 0 {
		return failure(errno)
	}
	return r.wait(call, duration, 0)
}

// wait only moves the clock, unless there are other threads, which the program expects to get on meanwhile.
func (r *run) wait(call sandbox.SystemCall, duration time.Duration, result int64) int64 {
	if !r.outcome.Threads {
		r.Advance(duration)
		return result
	}
	r.sleepers.add(call.Thread, duration, r.clock+duration, func() { r.child.Answer(call, result) })
	return unanswered
}

func (r *run) futex(call sandbox.SystemCall) int64 {
	const wait, wake, waitBits, wakeBits, privateFlag, realTimeFlag = 0, 1, 9, 10, 128, 256
	operation, timeout := uint32(call.Args[1])&^(privateFlag|realTimeFlag), call.Args[3]
	isWait := operation == wait || operation == waitBits
	switch {
	case operation == wake, operation == wakeBits, isWait && timeout == 0:
		return allowed
	case !isWait:
		return failure(unix.ENOSYS)
	}
	// The kernel would hold a timeout against its own clock. A waiter must expect to wake for no reason, so it can poll.
	clock := int32(unix.CLOCK_MONOTONIC)
	if call.Args[1]&realTimeFlag != 0 {
		clock = unix.CLOCK_REALTIME
	}
	duration, errno := r.timeUntil(clock, operation == waitBits, timeout)
	switch {
	case errno != 0:
		return failure(errno)
	case r.outcome.Threads && duration > pollInterval:
		return r.wait(call, pollInterval, 0)
	}
	return r.wait(call, duration, failure(unix.ETIMEDOUT))
}

// sleepers are the threads that really wait.
type sleepers struct {
	mutex  sync.Mutex
	timers map[int32]*time.Timer
	// latest is the program's time at which the last of those woken was due.
	latest time.Duration
}

// A thread that a signal has woken may sleep again, so each has at most one timer.
func (s *sleepers) add(thread int32, duration, due time.Duration, wake func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.timers == nil {
		s.timers = map[int32]*time.Timer{}
	}
	if earlier := s.timers[thread]; earlier != nil {
		earlier.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(duration, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.timers[thread] == timer {
			delete(s.timers, thread)
			s.latest = max(s.latest, due)
			wake()
		}
	})
	s.timers[thread] = timer
}

func (s *sleepers) lastDue() time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest
}

// dismiss sees to it that none is woken any more.
func (s *sleepers) dismiss() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, timer := range s.timers {
		timer.Stop()
	}
	s.timers = nil
}
