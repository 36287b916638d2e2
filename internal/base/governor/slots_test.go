package governor

import (
	"context"
	"flag"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

const (
	quick = 50 * time.Millisecond
	slow  = 8 * time.Second
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// A scenario runs tasks on synctest's clock, so its times are exact.
type scenario struct {
	*Slots
	t       *testing.T
	running atomic.Int32
	tasks   sync.WaitGroup
}

func play(t *testing.T, size int, script func(*scenario)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scenario{Slots: NewSlots(size), t: t}
		script(s)
		s.tasks.Wait()
		if len(s.clients)+len(s.waiting)+len(s.Slots.running) != 0 {
			t.Errorf("something is left: %+v", s.Slots)
		}
	})
}

// submit gives the function that waits for the task's end, and tells how much longer than its length it took.
func (s *scenario) submit(client string, length time.Duration) (delay func() time.Duration) {
	began, ended := time.Now(), make(chan time.Time, 1)
	s.tasks.Go(func() {
		err := s.Do(s.t.Context(), client, func(ctx context.Context) error {
			defer s.running.Add(-1)
			if at := s.running.Add(1); int(at) > s.size {
				s.t.Errorf("%d tasks run in %d slots", at, s.size)
			}
			select {
			case <-time.After(length):
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		if err != nil {
			s.t.Error(err)
		}
		ended <- time.Now()
	})
	synctest.Wait()
	return func() time.Duration { return (<-ended).Sub(began) - length }
}

func (s *scenario) assertDelay(what string, delay func() time.Duration, want time.Duration) {
	s.t.Helper()
	if got := delay(); got != want {
		s.t.Errorf("%s was delayed by %v, want %v", what, got, want)
	}
}

func TestAQuickTaskTakesTheSlotOfTheYoungerSlowOne(t *testing.T) {
	for _, client := range []string{"class", "another"} {
		play(t, 2, func(s *scenario) {
			older, younger := s.submit("class", slow), s.submit("class", slow)
			time.Sleep(time.Second)
			s.assertDelay("the quick task", s.submit(client, quick), 0)
			s.assertDelay("the older slow task", older, 0)
			s.assertDelay("the younger slow task", younger, time.Second+quick)
		})
	}
}

func TestAQuickTaskPassesABacklogFromItsOwnAddress(t *testing.T) {
	for size := 1; size <= 4; size++ {
		play(t, size, func(s *scenario) {
			for range 50 {
				s.submit("class", slow)
			}
			s.assertDelay("the quick task", s.submit("class", quick), quickTime)
		})
	}
}

func TestClientsTakeTurns(t *testing.T) {
	play(t, 1, func(s *scenario) {
		var flood []func() time.Duration
		for range 20 {
			flood = append(flood, s.submit("flood", quick))
		}
		s.assertDelay("the other client", s.submit("another", quick), quick)
		s.assertDelay("the flood's second task", flood[1], 2*quick)
	})
}

func TestTheClientWithMostTasksGivesWay(t *testing.T) {
	play(t, 2, func(s *scenario) {
		s.submit("flood", slow)
		single := s.submit("another", 2*time.Second)
		time.Sleep(time.Second)
		for range 10 {
			s.submit("flood", slow)
		}
		s.assertDelay("the other client's slow task", single, 0)
	})
}

func TestOutsideAServerTasksRunInOrder(t *testing.T) {
	play(t, 1, func(s *scenario) {
		s.submit("", slow)
		s.assertDelay("the second task", s.submit("", quick), slow)
	})
}

func TestEveryTaskEndsWithinTheSlots(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		size := rapid.IntRange(1, 4).Draw(r, "size")
		tenths := rapid.SliceOfN(rapid.IntRange(0, 30), 1, 30).Draw(r, "tenths of a second")
		play(t, size, func(s *scenario) {
			for i, length := range tenths {
				s.submit(fmt.Sprint(i%3), time.Duration(length)*time.Second/10)
				time.Sleep(time.Duration(length%4) * 100 * time.Millisecond)
			}
		})
	})
}
