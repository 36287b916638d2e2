package emulate_test

import (
	"fmt"
	"os"
	"testing"

	"ptxplay/emulate"
)

func benchmarkKernel(b *testing.B, name string, blocks int, options emulate.Options, args ...emulate.Argument) {
	source, err := os.ReadFile("testdata/bench/" + name + ".ptx")
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	var instructions int64
	for b.Loop() {
		result := run(b, string(source), emulate.Launch{Grid: []int{blocks}, Block: []int{256}, Args: args}, options)
		if instructions += result.Instructions; result.Status != emulate.StatusOK {
			b.Fatal(result.Message)
		}
	}
	b.ReportMetric(float64(instructions)/b.Elapsed().Seconds()/1e6, "M-thread-instructions/s")
}

// BenchmarkHash also runs ten times the threads, to show that time and memory grow linearly.
func BenchmarkHash(b *testing.B) {
	for _, blocks := range []int{64, 640} {
		b.Run(fmt.Sprint(blocks*256, "-threads"), func(b *testing.B) { benchmarkKernel(b, "hash", blocks, emulate.Options{}, zeros("u32", blocks*256)) })
	}
}

func BenchmarkMatmul(b *testing.B) {
	matrix := zeros("f32", 128*128)
	for name, options := range map[string]emulate.Options{"plain": {}, "checked": {Checks: true}} {
		b.Run(name, func(b *testing.B) { benchmarkKernel(b, "matmul", 64, options, matrix, matrix, matrix) })
	}
}
