package compile_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/compile"
	"ptxplay/emulate"
)

// loadHLSL compiles a source, and gives a way to call its functions of one float.
func loadHLSL(t *testing.T, level, source string) func(entry string, x float32) float64 {
	t.Helper()
	program, diagnostics := emulate.Load(mustCompile(t, withOpt(level, hlsl(source))).PTX)
	if program == nil {
		t.Fatal(diagnostics)
	}
	return func(entry string, x float32) float64 {
		args := []emulate.Argument{{Type: "f32", Value: fmt.Sprintf("0x%08x", math.Float32bits(x))}}
		result, err := program.Run(t.Context(), emulate.Launch{Entry: entry, Args: args}, emulate.Options{})
		if err != nil || result.Status != emulate.StatusOK {
			t.Fatal(entry, result, err)
		}
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(result.Return)))
	}
}

func TestOptionalHLSLIntrinsics(t *testing.T) {
	// x is 1 at run time, so that nothing is folded. v is (1, 2, 3), and w, n, low and high take what is given out.
	cases := []struct {
		expression string
		want       float64
	}{
		{"asin(x / 2)", math.Pi / 6}, {"acos(v / 4).y", math.Pi / 3}, {"atan(-v).z", math.Atan(-3)}, {"atan((int)x)", math.Pi / 4},
		{"atan2(x, -2)", math.Atan2(1, -2)}, {"atan2(-v, -1).z", math.Atan2(-3, -1)}, {"atan((half)(x - 1))", 0},
		{"mul(x, 3)", 3}, {"mul(2, v).z", 6}, {"mul(v, 0.5).z", 1.5}, {"mul(v, v.zyx)", 10}, {"mul((int3)v, v / 2)", 7}, {"mul(v.xy, v)", 5},
		{"modf(v * -1.25, w).z", -0.75}, {"(modf(v * -1.25, w), w.z)", -3}, {"(modf(x * 2.5, n), n)", 2},
		{"frexp(v, w).z", 0.75}, {"(frexp(v * 4, w), w.z)", 4}, {"(frexp((half)x, n), n)", 1},
		{"refract(float2(0.6, -0.8) * x, float2(0, 1), 0.5).y", -math.Sqrt(1 - 0.3*0.3)},
		{"refract(float2(0.8, -0.6) * x, float2(0, 1), 2).x", 0},
		{"faceforward(v, v, v).y", -2}, {"faceforward(v, -v, v).y", 2},
		{"lit(x, 2, 3).z", 8}, {"lit(-x, 2, 3).z", 0}, {"lit(x / 2, -2, 3).y", 0.5},
		{"dot(dst(v.xyzz, v.zzyy), float4(1, 10, 100, 1000))", 1 + 60 + 300 + 2000},
		{"dot((float3)and(v > 1, v < 3), v)", 2}, {"dot((float3)or(v < 2, v > 2), v)", 4}, {"and(x / 2, 4)", 1}, {"or(x - 1, false)", 0},
		{"isnormal(v).x", 1}, {"isnormal(x * 1e-40)", 0}, {"dot2add((half2)v.yz, half2(2048, 1), x)", 4100},
		{"dot4add_u8packed(0xff000002 * (uint)x, 0x02000003, 1)", 517}, {"dot4add_i8packed(0xff000002 * (uint)x, 0x02000003, 1)", 5},
		{"(asuint((double)x, low, high), high >> 20)", 1023},
	}
	var source strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&source, "float f%d(float x) { float3 v = x * float3(1, 2, 3), w; int n; uint low, high; return %s; }\n", i, c.expression)
	}
	for _, level := range []string{"O0", "O2"} {
		call := loadHLSL(t, level, source.String())
		for i, c := range cases {
			if got := call(fmt.Sprint("f", i), 1); !(math.Abs(got-c.want) <= 1e-6*math.Abs(c.want)) {
				t.Errorf("%s at %s is %v, want %v", c.expression, level, got, c.want)
			}
		}
	}
}

func TestHLSLTakesFloatsApartExactly(t *testing.T) {
	call := loadHLSL(t, "O2", `float mantissa(float x) { float e; return frexp(x, e); }
float exponent(float x) { float e; frexp(x, e); return e; }
float fraction(float x) { float w; return modf(x, w); }
float whole(float x) { float w; modf(x, w); return w; }`)
	edges := rapid.SampledFrom([]float32{0, math.SmallestNonzeroFloat32, -math.MaxFloat32, float32(math.Inf(1)), float32(math.NaN())})
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.OneOf(edges, rapid.Float32()).Draw(t, "x")
		mantissa, exponent := math.Frexp(float64(x))
		whole, fraction := math.Modf(float64(x))
		for entry, want := range map[string]float64{"mantissa": mantissa, "exponent": float64(exponent), "whole": whole, "fraction": fraction} {
			if got := call(entry, x); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("the %s of %v is %v, want %v", entry, x, got, want)
			}
		}
	})
}

func TestPreciseArithmeticIsNotFused(t *testing.T) {
	const x = 1 + 1.0/(1<<12)
	for _, level := range []string{"O0", "O3"} {
		// The square's last bit is lost unless the subtraction is fused with it.
		if got := loadHLSL(t, level, "precise float f(precise float x) { precise float y = x * x - 1; return y; }")("f", x); got != 1.0/(1<<11) {
			t.Errorf("at %s the result is %g", level, got)
		}
	}
}

func TestASourcesOwnNameHidesAnOptionalIntrinsic(t *testing.T) {
	call := loadHLSL(t, "O2", `static const float src = 1, dst = 100;
uint mul(uint a, uint b) { return a * b % 7; }
float f(float x) { float lit = modf(x, x); return mul((uint)x, 3) + dst + lit; }`)
	if got := call("f", 4.5); got != 105.5 {
		t.Errorf("got %v", got)
	}
}

func TestGlobalsWithValuesAreMadeStatic(t *testing.T) {
	const source = "const float a = 2, b = 3;\nfloat g() { return a; }\n" +
		"const float table[2] = {4, 5};\nfloat f(float x) { return g() * b + table[(int)x]; }"
	fix := compileTo(t, compiler, compile.StatusCompileError, hlsl(source)).Diagnostics[0].Fix
	if got := loadHLSL(t, "O2", *fix.Patch.Source)("f", 1); got != 11 {
		t.Errorf("%s\ngives %v", *fix.Patch.Source, got)
	}
	if d := compileTo(t, compiler, compile.StatusCompileError, hlsl("float gain;\nfloat f() { return gain; }")).Diagnostics[0]; d.Fix != nil {
		t.Errorf("a variable with no value gets %+v", d.Fix)
	}
}
