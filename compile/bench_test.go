package compile_test

import (
	"testing"
	"time"

	"ptxplay/compile"
)

// BenchmarkEdit times a small compile, line map included, with the pause between edits that lets compilers start ahead.
func BenchmarkEdit(b *testing.B) {
	for name, doc := range map[string]compile.Document{
		"llvm": ir("sm_100", rotate),
		"cuda": cuda("sm_100", "__device__ int f(int a) {\n  return a ^ 3;\n}"),
	} {
		b.Run(name, func(b *testing.B) {
			mustCompile(b, doc)
			mustCompile(b, doc)
			for b.Loop() {
				b.StopTimer()
				time.Sleep(200 * time.Millisecond)
				b.StartTimer()
				mustCompile(b, doc)
			}
		})
	}
}
