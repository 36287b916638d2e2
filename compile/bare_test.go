package compile_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/compile"
	"ptxplay/emulate"
)

// floatOf runs a function that takes nothing and returns a float.
func floatOf(t *testing.T, result *compile.Result, entry string) float32 {
	t.Helper()
	program, diagnostics := emulate.Load(result.PTX)
	if program == nil {
		t.Fatal(diagnostics)
	}
	ran, err := program.Run(t.Context(), emulate.Launch{Entry: entry}, emulate.Options{})
	if err != nil || len(ran.Return) != 4 {
		t.Fatal(entry, ran, err)
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(ran.Return))
}

func TestDeclarationsAreStatementsAndFunctionsShareThem(t *testing.T) {
	const addX = "__device__ float f(float a) { return a + x; }\n"
	for source, want := range map[string]float32{
		"float x = 1; float y = x + 2;":                                              3,
		"float w = 1; const float x = w + 2;\n" + addX + "f(1)":                      4,
		addX + "const float k = 2; auto x = k; f(1)":                                 3,
		"#define F(n) __device__ float n(float a)\nF(g) { return 2 * a; }\ng(2)":     4,
		"const float x{1.5f}":                                                        1.5,
		"float a[2] = {1, 2}, b = a[1];":                                             2,
		"float x = 1;\n" + addX + "float y = f(2);":                                  3,
		"float x = 1; float y = x + 2;\n" + addX:                                     3,
		addX + "float x = 1; x *= 5; f(2)":                                           7,
		"float x = 1; x += 3; f(x);\n" + addX:                                        8,
		"float w = 2, *p = &w, x = *p * 4;\n" + addX + "f(w)":                        10,
		"float x = __nvvm_add_rn_f(1, 2);\n" + addX + "f(1)":                         4,
		"const float k = 2; auto x = k;\n" + addX + "f(k)":                           4,
		"#if 0\nfloat x = 9;\n#endif\nfloat x = 1;\n" + addX + "f(1)":                2,
		"float v[2] = {1, 2};\n__device__ void g() { v[1] += 5; }\ng(); g(); v[1]":   12,
		"float x = 1, y = x;\n__device__ float g(float x) { return x; }\ng(y + x)":   2,
		"__shared__ float s[2];\n__device__ void g() { s[1] = 6; }\ng(); s[1] + 0.f": 6,
	} {
		if got := floatOf(t, mustCompile(t, cuda("sm_80", source)), "statements"); got != want {
			t.Errorf("%s\ngives %v, want %v", source, got, want)
		}
	}
}

func TestAFunctionBesideStatementsRunsAlone(t *testing.T) {
	result := mustCompile(t, cuda("sm_80", "float x = 4;\nfloat y = x + 2;\n"+
		`extern "C" __device__ float f() { return x; } __device__ float g() { return y; }`))
	if got := floatOf(t, result, "f"); got != 4 {
		t.Errorf("f gives %v", got)
	}
	if d := result.Diagnostics; len(d) != 1 || d[0].Line != 2 || !strings.HasPrefix(d[0].Message, "y is set when the statements run") {
		t.Errorf("got %s", spell(d))
	}
}

func TestMovedStatementsKeepTheirPlaces(t *testing.T) {
	const function = "\n__device__ float f() { return x; }\n"
	wantErrorAt(t, cuda("sm_80", "float x = 1;\n  x += oops;"+function+"f()"), "oops", "undeclared")
	wantErrorAt(t, cuda("sm_80", "float w = 1;\n float x = w + oops;"+function), "oops", "undeclared")
	wantErrorAt(t, cuda("sm_80", "float x = 1;"+function+"f() + oops"), "oops", "undeclared")
	wantErrorAt(t, cuda("sm_80", "float w = 1;\nauto x = w;"+function), "x = w", "dynamic initialization")
	// Beside a kernel it is the host's variable, as nvcc would say.
	wantErrorAt(t, cuda("sm_80", "float x = 1;\n__global__ void k(float *p) { *p = x + 1; }"), "x + 1", "__host__ variable")
}

func TestFunctionsMayStandAnywhereAmongStatements(t *testing.T) {
	program := rapid.Custom(func(t *rapid.T) (p struct {
		source string
		want   float32
	}) {
		values, lines := []float32{1}, []string{"float v0 = 1;"}
		var functions []string
		for i := range rapid.IntRange(1, 4).Draw(t, "count") {
			from, to := rapid.IntRange(0, i).Draw(t, "from"), rapid.IntRange(0, i).Draw(t, "to")
			read := fmt.Sprint("v", from)
			if rapid.Bool().Draw(t, "through a function") {
				functions = append(functions, fmt.Sprintf("__device__ float get%d() { return %s; }", i, read))
				read = fmt.Sprintf("get%d()", i)
			}
			lines = append(lines, fmt.Sprintf("v%d += 3;", to), fmt.Sprintf("float v%d = 2 * %s;", i+1, read))
			values[to] += 3
			values = append(values, 2*values[from])
		}
		for _, function := range functions {
			lines = slices.Insert(lines, rapid.IntRange(0, len(lines)).Draw(t, "place"), function)
		}
		p.source, p.want = strings.Join(lines, "\n"), values[len(values)-1]
		return p
	})
	// Each case is a compile, so there are few.
	for seed := range 15 {
		p := program.Example(seed)
		if got := floatOf(t, mustCompile(t, cuda("sm_80", p.source)), "statements"); got != p.want {
			t.Errorf("%s\ngives %v, want %v", p.source, got, p.want)
		}
	}
}

func TestABodyWhoseBracesComeFromMacrosIsCompiledAsWritten(t *testing.T) {
	const macros = `#define BEGIN(name) extern "C" __global__ void name(int *p) { switch (*p) {
#define CASE(n, ...) case n: *p = (__VA_ARGS__); break;
#define END }}
#define KERNEL(name) __global__ void name(int *p) {
#define OPEN {
#define CLOSE }
#define IN_LIBRARY namespace library {
`
	const host = "\nint main() { std::vector<int> v; }"
	for _, source := range []string{
		"BEGIN(k)\nCASE(0, 77)\nEND",
		"BEGIN(k)\nCASE(0, 77)\nEND" + host,
		"KERNEL(k) int x = 77; if (*p) { *p = x; } CLOSE" + host,
		"KERNEL(k) int x = 77; *p = x; }",
		"__global__ void k(int *p) OPEN if (*p) { *p = 77; } CLOSE" + host,
		"IN_LIBRARY __global__ void k(int *p) { *p = 77; }\nvoid f() { std::vector<int> v; } CLOSE" + host,
	} {
		if result := mustCompile(t, cuda("", macros+source)); result.Entry != "" || !strings.Contains(result.PTX, " 77;") {
			t.Errorf("%s gave\n%s", source, result.PTX)
		}
	}
}
