package web

import (
	"testing"

	"github.com/coder/websocket/wsjson"

	"ptxplay/internal/document"
	"ptxplay/internal/view"
	"ptxplay/internal/wire"
)

func TestSourceBreakpointsLanesMemoryAndWriters(t *testing.T) {
	s := start(t, Config{}).dial()
	doc := document.Document{
		Language: document.CUDA, Source: "__global__ void k(int *out) {\n  int t = threadIdx.x;\n  out[t] = t * t;\n}",
		Launch: document.Launch{Block: []int{40}, Args: []document.Argument{{Type: "s32", Buffer: &document.Buffer{Count: 40}}}},
	}
	toLine := wire.Request{Type: "move", Motion: "continue", Breakpoints: document.Breakpoints{Source: []int{3}}}
	s.state(startAt(doc, 0), toLine)
	if got := s.state(toLine); got.Stopped != "breakpoint" || got.Line != 3 || got.Thread.Index != 32 || got.Warp.Present != 0xff {
		t.Errorf("at the second stop: %+v", got)
	}
	end := s.state(runToEnd)
	out := end.Regions[0]
	if out.Name != "out" || out.Size != 160 || !end.Complete || end.Explored != end.Step || end.Counts[0].Warps != 2 || end.Counts[0].Threads != 40 {
		t.Fatalf("at the end: %+v", end)
	}
	cell := &view.Span{Space: "global", Address: out.Address + 4*7, Size: 4}
	replies := s.ask(wire.Request{Type: "memory", Span: cell}, wire.Request{Type: "writer", Span: cell}, wire.Request{Type: "lanes", Count: 100})
	if writer := replies[1].State; replies[0].Base64[0] != 49 || writer.Stopped != "writer" || writer.Thread.Index != 7 || len(writer.Explanation.Sectors) != 4 {
		t.Errorf("got %+v and %+v", replies[0], writer)
	}
	if rows := replies[2].Rows; len(rows) != len(end.Registers) || rows[0].Hex[9] != "0x00000009" {
		t.Errorf("got %+v", rows)
	}
	cell.Address += 1000
	for _, reply := range s.ask(wire.Request{Type: "memory", Span: cell}, wire.Request{Type: "select", Thread: &wire.Thread{Index: 40}}, wire.Request{Type: "writer"}) {
		if reply.Type != "error" {
			t.Errorf("got %+v", reply)
		}
	}
}

func TestALongRunShowsProgressUntilItIsPaused(t *testing.T) {
	s := startWithoutLLVM(t, Config{}).dial()
	s.state(startAt(endless, 0))
	var progress wire.Reply
	if err := wsjson.Write(t.Context(), s.conn, wire.Request{ID: 1, Type: "move", Motion: "out"}); err != nil {
		t.Fatal(err)
	}
	if err := wsjson.Read(t.Context(), s.conn, &progress); err != nil || progress.Type != "progress" || progress.Step == 0 {
		t.Fatalf("got %+v, %v", progress, err)
	}
	if got := s.ask(pause)[0].State; got.Stopped != "paused" || got.Step < progress.Step {
		t.Errorf("got %+v", got)
	}
}
