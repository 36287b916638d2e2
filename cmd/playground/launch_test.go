package main

import (
	"strings"
	"testing"
)

func TestRunSaysHowItLaunched(t *testing.T) {
	const roll = `__global__ void roll(int *v) {
  extern __shared__ int ring[];
  ring[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = ring[(threadIdx.x + 1) % blockDim.x];
}
int main() { int *v; cudaMalloc(&v, 16); roll<<<1, 4, 16>>>(v); }`
	const amplify = `__constant__ int gain;
__global__ void amplify(int *v) { v[threadIdx.x] *= gain; }
int main() { int g = 3, *v; cudaMemcpyToSymbol(gain, &g, 4); cudaMalloc(&v, 12); amplify<<<1, 2>>>(v + 1); }`
	for _, c := range []struct {
		source string
		flags  []string
		want   []string
	}{
		{roll, nil, []string{":7: note: launched with --grid 1 --block 4 --shared-bytes 16\n",
			"only guessed: the contents of v\n", "v: s32[4] = 1 2 3 0\n"}},
		{roll, []string{"--block", "2", "-a", "tensor([7, 8], device='cuda:0')"},
			[]string{"launched with --shared-bytes 16\n", "v: s32[2] = 8 7\n"}},
		{roll, []string{"-a", "int v[] = {7u, 8u};"}, []string{"to follow the source, add --block 4\n", "v: s32[2] = 7 8\n"}},
		{roll, []string{"-a", "1,000 2,000"}, []string{`argument 1 (v): "1,000" may be one number or several`}},
		{amplify, nil, []string{":3: warning: host code sets gain", "v=(its buffer + 1)"}},
		{amplify, []string{"--set", "gain=3"}, []string{"v: s32[3] = 0 3 6\ngain: s32[1] = 3\n"}},
		{amplify, []string{"--set", "gain=-2", "-a", "5,6,7@2"}, []string{"v: s32[3] = 5 6 -14\n"}},
		{amplify, []string{"--set", "gain"}, []string{"--set takes a variable and its value"}},
		{"template <int W> __global__ void bump(float *v) { *v += W; }", nil,
			[]string{"bump gives no PTX until it is instantiated", "nothing to run"}},
	} {
		command := program(t, t.TempDir(), append([]string{"run", "-", "-x", "cuda"}, c.flags...)...)
		command.Stdin = strings.NewReader(c.source)
		output, err := command.CombinedOutput()
		for _, want := range c.want {
			if !strings.Contains(string(output), want) {
				t.Errorf("%q: want %q in\n%s\n%v", c.flags, want, output, err)
			}
		}
	}
}
