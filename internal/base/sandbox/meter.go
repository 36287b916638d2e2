package sandbox

import (
	"sync"
	"time"
)

// Meter adds up the processor time of a series of runs, one after another. Unlike wall time, that says the same of
// an input however busy the machine is.
type Meter struct {
	mutex   sync.Mutex
	earlier time.Duration
	// current is the process that has its input, and since is when it got that.
	current *process
	since   time.Time
}

// Metered returns a pool that is the same as p, and counts its runs on a meter.
func (p *Pool) Metered(meter *Meter) *Pool { return &Pool{p.policy, meter, p.stock} }

// Used includes what the run under way has taken so far.
func (m *Meter) Used() time.Duration {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.current == nil {
		return m.earlier
	}
	return m.earlier + m.current.processorTime(m.since)
}

// watch returns the function to call once the process has ended.
func (m *Meter) watch(p *process) (ended func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.current, m.since = p, time.Now()
	return func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.earlier += p.processorTime(m.since)
		m.current = nil
	}
}
