package governor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// quickTime is how long a task may run before it counts as slow. A usual compile takes a tenth of it.
const quickTime = 500 * time.Millisecond

var errPreempted = errors.New("a quick task needs the slot")

// Slots bounds the tasks that run at once, where a task cannot pause but can start again, as a compile can.
// A whole class may count as one client, so tasks are told apart by how long they run, and only then by whose they are.
type Slots struct {
	size int

	mutex sync.Mutex
	// Both lists are oldest first.
	running, waiting []*task
	// clients holds those that have a task.
	clients map[string]*client
	starts  int
	// congested is set if a task has proved slow since the last time that none waited.
	congested bool
}

type client struct {
	name  string
	tasks int
	// lastStart is what Slots.starts was when its latest task started.
	lastStart int
}

// A task is one attempt at some work.
type task struct {
	client          *client
	slow, preempted bool
	started         chan struct{}
	cancel          context.CancelCauseFunc
}

// NewSlots lets size tasks run at once.
func NewSlots(size int) *Slots { return &Slots{size: size, clients: map[string]*client{}} }

// Do waits for a slot and calls work in it. Slow work may have its context ended to make room for quick work, and
// is called again later if it then fails. Work that has no client is never preempted.
func (s *Slots) Do(ctx context.Context, client string, work func(context.Context) error) error {
	for slow := false; ; slow = true {
		if preempted, err := s.attempt(ctx, client, slow, work); err == nil || !preempted {
			return err
		}
	}
}

func (s *Slots) attempt(ctx context.Context, client string, slow bool, work func(context.Context) error) (preempted bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := &task{slow: slow, started: make(chan struct{}), cancel: cancel}
	s.update(func() { s.add(t, client) })
	defer s.update(func() { s.remove(t) })
	select {
	case <-t.started:
		if client != "" {
			defer time.AfterFunc(quickTime, func() { s.update(func() { t.slow, s.congested = true, true }) }).Stop()
		}
		err = work(ctx)
	case <-ctx.Done():
		err = ctx.Err()
	}
	return errors.Is(context.Cause(ctx), errPreempted), err
}

// update makes a change, and then starts and preempts whatever that calls for.
func (s *Slots) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	for len(s.running) < s.size && len(s.waiting) > 0 {
		s.start(s.next())
	}
	s.congested = s.congested && len(s.waiting) > 0
	s.preempt()
}

func (s *Slots) add(t *task, name string) {
	t.client = cmp.Or(s.clients[name], &client{name: name})
	t.client.tasks++
	s.clients[name] = t.client
	s.waiting = append(s.waiting, t)
}

func (s *Slots) remove(t *task) {
	s.running, s.waiting = without(s.running, t), without(s.waiting, t)
	t.client.tasks--
	if t.client.tasks == 0 {
		delete(s.clients, t.client.name)
	}
}

func (s *Slots) start(t *task) {
	s.running, s.waiting = append(s.running, t), without(s.waiting, t)
	s.starts++
	t.client.lastStart = s.starts
	close(t.started)
}

// next prefers a task that is not known to be slow, and lets clients take turns.
func (s *Slots) next() *task {
	candidates := matching(s.waiting, isQuick)
	if len(candidates) == 0 {
		candidates = s.waiting
	} else if s.congested {
		// The backlog may all be slow, and would take quickTime each to prove it. So the newest goes first.
		slices.Reverse(candidates)
	}
	return slices.MinFunc(candidates, func(a, b *task) int { return a.client.lastStart - b.client.lastStart })
}

// preempt frees a slot for each quick task that waits. Slow tasks keep half the slots, so that they end too.
func (s *Slots) preempt() {
	slow := matching(s.running, func(t *task) bool { return t.slow && !t.preempted })
	freeing := matching(s.running, func(t *task) bool { return t.preempted })
	// The client with the most tasks gives way, and loses the one that has done least.
	slices.Reverse(slow)
	slices.SortStableFunc(slow, func(a, b *task) int { return b.client.tasks - a.client.tasks })
	needed := len(matching(s.waiting, isQuick)) - len(freeing)
	spare := len(slow) - s.size/2
	for i := range min(needed, spare) {
		slow[i].preempted = true
		slow[i].cancel(errPreempted)
	}
}

func isQuick(t *task) bool { return !t.slow }

func matching(tasks []*task, keep func(*task) bool) []*task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return !keep(t) })
}

func without(tasks []*task, gone *task) []*task {
	return slices.DeleteFunc(tasks, func(t *task) bool { return t == gone })
}
