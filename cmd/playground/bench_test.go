package main

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/cudatest"
	"ptxplay/internal/base/document"
)

// BenchmarkProgram times a tutorial's sum of two vectors of a million floats, through a real server, with checks as in the page.
func BenchmarkProgram(b *testing.B) {
	s := serve(b, b.TempDir(), "--cuda-dir", cudatest.Find(b).Root)
	source, err := os.ReadFile("testdata/vector_sum.cu")
	s.must(err)
	doc, edits := document.Document{Language: document.CUDA}, 0
	execute := func(b *testing.B) {
		var got wire.Execution
		_, answer := fetch(s.url+"/api/v1/execute", wire.ExecuteRequest{Document: doc, Checks: true})
		if json.Unmarshal([]byte(answer), &got) != nil || got.Stdout != "0 wrong\n" {
			b.Fatalf("got %.500s", answer)
		}
	}
	paste := func(b *testing.B) {
		edits++
		doc.Source = fmt.Sprintf("%sint edit = %d;\n", source, edits)
		execute(b)
	}
	// The first build of all also compiles the runtime.
	paste(b)
	conn := s.dial()
	conn.SetReadLimit(-1)
	open := func(*testing.B) {
		launch := doc
		launch.Moment.Launch = 1
		s.ask(conn, wire.Request{Type: wire.RequestStart, Document: &launch, Checks: true})
	}
	for _, action := range []struct {
		name string
		do   func(*testing.B)
	}{{"paste", paste}, {"repeat", execute}, {"open", open}} {
		b.Run(action.name, func(b *testing.B) {
			for b.Loop() {
				action.do(b)
			}
		})
	}
}
