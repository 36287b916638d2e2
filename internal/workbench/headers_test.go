package workbench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/diag"
	"ptxplay/internal/document"
)

// Each line of the file that starts with HOLDS states what CUDA's documentation says of a function.
func TestHeadersComputeWhatCUDADocuments(t *testing.T) {
	source, err := os.ReadFile("testdata/documented.cu")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	// Unoptimised, the emulator works each out. Optimised, LLVM does for most.
	for _, opt := range []string{"O0", "O2"} {
		t.Run(opt, func(t *testing.T) {
			t.Parallel()
			b := buildDocument(t, document.Document{Language: document.CUDA, Source: string(source), Opt: opt})
			if slices.ContainsFunc(b.Diagnostics, func(d Diagnostic) bool { return d.Severity != diag.Note }) {
				t.Fatalf("%+v", b.Diagnostics)
			}
			verdicts := document.Argument{Type: "u32", Buffer: &document.Buffer{Count: len(lines) + 1}}
			scratch := document.Argument{Type: "u32", Buffer: &document.Buffer{Count: 64}}
			outcome := mustRun(t, b, document.Launch{Block: []int{32}, Args: []document.Argument{verdicts, scratch}})
			for i, lanes := range outcome.Args[0].Values(len(lines) + 1)[1:] {
				if line := strings.TrimSpace(lines[i]); strings.HasPrefix(line, "HOLDS") && lanes != "32" || strings.HasPrefix(line, "ONCE") && lanes != "1" {
					t.Errorf("line %d holds in %s lanes: %s", i+1, lanes, line)
				}
			}
		})
	}
}

func TestSIMDFunctionsAgreeWithTheirLanes(t *testing.T) {
	type lanes struct {
		name string
		of   func(x, y, low, high int) int
	}
	truth := func(holds bool) int { return map[bool]int{true: 1}[holds] }
	var source strings.Builder
	var want []string
	pairs := [][2]uint32{{0x80007fff, 0xffff0001}, {0x7f80ff01, 0x7f8102fe}, {0x12fe8003, 0x12037ffc}}
	for _, f := range []lanes{
		{"add%ss", func(x, y, low, high int) int { return min(max(x+y, low), high) }},
		{"sub%ss", func(x, y, low, high int) int { return min(max(x-y, low), high) }},
		{"absdiff%s", func(x, y, _, _ int) int { return max(x-y, y-x) }},
		{"avg%s", func(x, y, _, _ int) int { return (x+y)/2 + (x+y)%2 }},
		{"min%s", func(x, y, _, _ int) int { return min(x, y) }},
		{"cmple%s", func(x, y, _, _ int) int { return -truth(x <= y) }},
		{"setgt%s", func(x, y, _, _ int) int { return truth(x > y) }},
	} {
		for _, kind := range []struct {
			sign            string
			bits, low, high int
		}{{"s", 8, -128, 127}, {"u", 8, 0, 255}, {"s", 16, -32768, 32767}, {"u", 16, 0, 65535}} {
			mask := 1<<kind.bits - 1
			lane := func(word uint32, at int) int { return (int(word>>at)-kind.low)&mask + kind.low }
			for i, pair := range pairs {
				var packed int
				for at := 0; at < 32; at += kind.bits {
					packed |= f.of(lane(pair[0], at), lane(pair[1], at), kind.low, kind.high) & mask << at
				}
				fmt.Fprintf(&source, "*out++ = __v"+f.name+"%d(in[%d], in[%d]);\n", kind.sign, 32/kind.bits, 2*i, 2*i+1)
				want = append(want, strconv.Itoa(packed))
			}
		}
	}
	in := bufferOf("u32")
	for _, pair := range pairs {
		in.Buffer.Values = append(in.Buffer.Values, fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	b := build(t, document.CUDA, "__global__ void k(const unsigned *__restrict__ in, unsigned *out) {\n"+source.String()+"}")
	outcome := mustRun(t, b, document.Launch{Args: []document.Argument{in, {Type: "u32", Buffer: &document.Buffer{Count: len(want)}}}})
	for i, got := range outcome.Args[1].Values(len(want)) {
		if got != want[i] {
			t.Errorf("%s gives %s, want %s", strings.Split(source.String(), "\n")[i], got, want[i])
		}
	}
}

func TestSurfaceFunctions(t *testing.T) {
	b := build(t, document.CUDA, `__global__ void k(cudaSurfaceObject_t image, cudaSurfaceObject_t layers) {
  uchar4 corner;
  surf2Dread(&corner, image, 400, 9, cudaBoundaryModeClamp);
  corner.x += surf2Dread<unsigned char>(image, 1, 0) + surf2Dread<int>(image, -4, 0, cudaBoundaryModeZero);
  surf2Dwrite(corner, image, 0, 0);
  surf2DLayeredwrite(make_float2(corner.y, 0.5f), layers, 0, 0, 1);
}`)
	outcome := mustRun(t, b, document.Launch{Args: []document.Argument{
		{Type: "u8", Surface: &document.Surface{Geometry: "2d", Width: 1, Height: 2, Channels: 4, Values: strings.Fields("1 2 3 4 5 6 7 8")}},
		{Type: "f32", Surface: &document.Surface{Geometry: "a2d", Width: 1, Height: 1, Depth: 2, Channels: 2}},
	}})
	if got := fmt.Sprint(outcome.Args[0].Values(8), outcome.Args[1].Values(4)); got != "[7 6 7 8 5 6 7 8] [0 0 6 0.5]" {
		t.Errorf("got %s", got)
	}
}

func TestPrintfAndAssertNeedNoInclude(t *testing.T) {
	const kernel = "__global__ void k(int n) {\n  printf(\"%d %.1f\\n\", n, 0.5f);\n  assert(n < 3);\n}"
	launch := document.Launch{Args: []document.Argument{{Type: "s32", Value: "7"}}}
	failed, err := build(t, document.CUDA, kernel).Run(t.Context(), launch, emulate.Options{})
	if err != nil || failed.Stdout != "7 0.5\n" || !strings.Contains(failed.Message, "`n < 3` on line 3") {
		t.Errorf("%v: %+v", err, failed)
	}
	mustRun(t, build(t, document.CUDA, "#define NDEBUG\n#include <assert.h>\n"+kernel), launch)
}
