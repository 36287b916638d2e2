package program

import (
	"fmt"
	"testing"

	"ptxplay/internal/base/cudatest"
	"ptxplay/internal/base/document"
)

const vectorSum = `#include <cstdio>
#include <vector>
__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
int main() {
  const int n = 1 << 20, bytes = n * sizeof(float);
  std::vector<float> h(n, 1.5f);
  float *a, *b, *c;
  cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&c, bytes);
  cudaMemcpy(a, h.data(), bytes, cudaMemcpyHostToDevice), cudaMemcpy(b, h.data(), bytes, cudaMemcpyHostToDevice);
  add<<<n / 256, 256>>>(a, b, c, n);
  cudaMemcpy(h.data(), c, bytes, cudaMemcpyDeviceToHost);
  printf("%g", h[n - 1]);
}
`

func BenchmarkVectorSum(b *testing.B) {
	cudatest.Find(b)
	runner, edits := NewRunner(128<<20), 0
	run := func(b *testing.B, options Options) *Built {
		built, err := Build(b.Context(), bench, document.Document{Language: document.CUDA, Source: vectorSum + fmt.Sprint("// ", edits)})
		if err != nil {
			b.Fatal(err)
		}
		if outcome, err := runner.Run(b.Context(), built, options); err != nil || outcome.Stdout != "3" {
			b.Fatal(outcome, err)
		}
		return built
	}
	built := run(b, Options{})
	open := func(b *testing.B, from *Runner) {
		if _, err := from.Open(b.Context(), built, 1, Options{}); err != nil {
			b.Fatal(err)
		}
	}
	for _, part := range []struct {
		name string
		do   func(*testing.B)
	}{
		{"open", func(b *testing.B) { open(b, runner) }},
		{"open-unrecorded", func(b *testing.B) { open(b, NewRunner(0)) }},
		{"repeat", func(b *testing.B) { run(b, Options{}) }},
		{"repeat-checked", func(b *testing.B) { run(b, Options{Checks: true}) }},
		{"paste", func(b *testing.B) { edits++; run(b, Options{}) }},
	} {
		b.Run(part.name, func(b *testing.B) {
			for b.Loop() {
				part.do(b)
			}
		})
	}
}
