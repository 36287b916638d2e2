package web

import (
	"strings"
	"testing"
	"time"

	"ptxplay/internal/limits"
)

func TestARunThatMeetsTheTimeLimitSaysSo(t *testing.T) {
	s := startWithoutLLVM(t, Config{Limits: limits.Limits{Time: time.Second}}).dial()
	if got := s.state(startAt(endless, 0), runToEnd); got.Stopped != "paused" || !strings.Contains(got.Notice, "gives a request 1s") {
		t.Errorf("stopped for %s, with the notice %q", got.Stopped, got.Notice)
	}
	if got := s.state(runToEnd, pause); got.Stopped != "paused" || got.Notice != "" {
		t.Errorf("a pause stopped for %s, with the notice %q", got.Stopped, got.Notice)
	}
}
