package web

import (
	"math"
	"strings"
	"testing"
	"time"

	"ptxplay/internal/base/document"
	"ptxplay/internal/base/limits"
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

func TestARunThatTheChecksCannotCoverSaysSo(t *testing.T) {
	// The threads write all over a buffer whose records are far larger than their budget.
	doc := ptxDocument(`.entry k(.param .u64 out) { .reg .b32 r, u; .reg .b64 d;
mov.u32 r, %ctaid.x; mov.u32 u, %tid.x; mad.lo.u32 u, r, 256, u; ld.param.u64 d, [out];
mul.lo.u32 r, u, 40503; and.b32 r, r, 65535; shr.u32 u, r, 7; xor.b32 r, r, u; mad.wide.u32 d, r, 4, d; st.u32 [d], u; ld.u32 r, [d+4]; }`)
	buffer := document.Argument{Type: "u32", Buffer: &document.Buffer{Count: 1<<16 + 1}}
	doc.Launch = document.Launch{Grid: []int{256}, Block: []int{256}, Args: []document.Argument{buffer}}
	request := startAt(doc, math.MaxInt32)
	request.Checks = true
	if got := startWithoutLLVM(t, Config{Limits: limits.Limits{Memory: 1 << 20}}).dial().state(request); got.Unchecked == "" {
		t.Errorf("stopped for %s at step %d, with nothing unchecked", got.Stopped, got.Step)
	}
}
