package hostcode

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestSetVariables(t *testing.T) {
	const declared = "__constant__ float c[2]; __device__ int d = 1; __managed__ int m[2];\nnamespace n { __device__ int e; }\n"
	for _, c := range []struct{ host, want string }{
		{"cudaMemcpyToSymbol(c, h, 8);", "c"},
		{"CHECK(cudaMemcpyToSymbolAsync(n::e, &h, 4, 0, cudaMemcpyHostToDevice, s));", "e"},
		{"cudaMemcpyToSymbol(elsewhere, h, 8);", "elsewhere"},
		{"cudaGetSymbolAddress((void **)&p, d); upload(c, h);", "c d"},
		{"cudaMemcpyFromSymbol(&h, d, sizeof(c));", ""},
		{"for (int i = 0; i < 2; i++) m[i] = i;", "m"},
		{`int sum = m[0] + m[1]; printf("%d", m[0]); params.d = 1;`, ""},
	} {
		found := SetVariables("", declared+"__global__ void k() { m[0] = f(d); }\nint main() { "+c.host+" }")
		if got := strings.Join(slices.Sorted(maps.Keys(found)), " "); got != c.want {
			t.Errorf("%s sets %q, want %q", c.host, got, c.want)
		}
	}
}
