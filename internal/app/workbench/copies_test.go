package workbench

import (
	"slices"
	"strings"
	"testing"

	"ptxplay/emulate"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/number"
)

// shownTexts steps through a function of two buffers and a float, and gives the text of each value that is written to a register,
// and the types of the regions outside global memory.
func shownTexts(t *testing.T, doc document.Document, elements, value string) (texts, regions []string) {
	t.Helper()
	buffer := document.Argument{Type: elements, Buffer: &document.Buffer{Values: slices.Repeat([]string{value}, 64)}}
	launch := document.Launch{SharedBytes: 256, Args: []document.Argument{buffer, buffer, {Type: "f32", Value: "1.5"}}}
	session, err := buildDocument(t, doc).Debug(t.Context(), launch, emulate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	state := session.State()
	for ; state.Result == nil; state = session.State() {
		if err := session.Move(t.Context(), emulate.StepInto); err != nil {
			t.Fatal(err)
		}
		for _, register := range session.State().Registers {
			if register.JustWritten {
				texts = append(texts, number.Format(number.Type(register.Type), register.Value))
			}
		}
	}
	for _, region := range state.Regions {
		if region.Space == "shared" {
			regions = append(regions, region.Type)
		}
	}
	return texts, regions
}

func TestAFloatThatIsOnlyCopiedShowsAsOne(t *testing.T) {
	t.Parallel()
	// 1.5 as an f32, as two of them, as an f64, as an f16 and as two of those.
	rawBits := []string{"1069547520", "4593671620987453440", "4609434218613702656", "15872", "1040203264"}
	const through = "s[i] = x[i]; __syncthreads(); y[i] = s[i ^ (i >> 3)];"
	for _, c := range []struct{ source, elements, body, shared string }{
		{"float", "f32", "__shared__ float s[32];" + through, "f32"},
		{"double", "f64", "extern __shared__ double s[];" + through, "f64"},
		{"float", "f32", "extern __shared__ char bytes[]; float *s = (float *)bytes;" + through, "f32"},
		{"__half", "f16", "__shared__ __half s[32];" + through, "f16"},
		{"__half2", "f16", "y[i] = x[i];", ""},
		{"float2", "f32", "y[i] = x[i];", ""},
		{"float4", "f32", "y[i] = x[i];", ""},
		{"float", "f32", "y[i] = a; y[i + 1] = 1.5f;", ""},
		{"float", "f32", "y[i] = __shfl_sync(1, i ? a : x[i], 0);", ""},
		{"float", "f32", "float t[8]; for (int j = 0; j < 8; j++) t[j] = x[j]; y[i] = t[i & 7];", ""},
		{"float", "f32", "y[pick(i, i, i)] = pick(i, x[0], a);", ""},
	} {
		source := "#include <cuda_fp16.h>\ntemplate <class T> __noinline__ __device__ T pick(int i, T a, T b) { return i ? b : a; }\n" +
			strings.ReplaceAll("__global__ void k(T *x, T *y, float a) { int i = threadIdx.x;", "T", c.source) + c.body + "}"
		for _, opt := range []string{"O0", "O2"} {
			texts, regions := shownTexts(t, document.Document{Language: document.CUDA, Source: source, Opt: opt}, c.elements, "1.5")
			isRaw := func(text string) bool { return slices.Contains(rawBits, text) }
			showsFloats := !slices.ContainsFunc(texts, isRaw) && strings.Contains(strings.Join(texts, " "), "1.5")
			if !showsFloats || strings.Join(regions, " ") != c.shared {
				t.Errorf("%s: %s\nat %s, registers show %v, and shared memory is %v", c.source, c.body, opt, texts, regions)
			}
		}
	}
}

func TestCopiesInPTXTakeTheTypeOfTheirBuffer(t *testing.T) {
	doc := document.Document{Language: document.PTX, Source: ptxHeader + `.entry k(.param .u64 x, .param .u64 y, .param .f32 a) {
		.reg .b32 r<2>; .reg .b64 d<2>; .shared .align 16 .b8 s[16];
		ld.param.u64 d0, [x]; ld.param.u64 d1, [y]; ld.global.u32 r0, [d0];
		cp.async.ca.shared.global [s], [d0], 4; cp.async.wait_all; ld.shared.b32 r1, [s]; st.global.u32 [d1], r0; }`}
	for elements, value := range map[string]string{"f32": "1.5", "u32": "4294967294"} {
		texts, regions := shownTexts(t, doc, elements, value)
		if !slices.Equal(texts[2:], []string{value, value}) || regions[0] != elements {
			t.Errorf("%s: registers show %v, and shared memory is %v", elements, texts, regions)
		}
	}
}

func TestAnIntegerBesideAFloatIsNotTakenForOne(t *testing.T) {
	const source = `struct P { int n; float f; };
		__global__ void k(P *x, P *y, float a) {
			__shared__ P s[2];
			int i = threadIdx.x;
			s[i].n = x[i].n; s[i].f = x[i].f * a; __syncthreads(); y[i].n = s[i >> 1].n; y[i].f = s[i >> 1].f + a;
		}`
	texts, regions := shownTexts(t, document.Document{Language: document.CUDA, Source: source}, "b32", "7")
	sevens := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text != "7" })
	if len(sevens) != 2 || regions[0] != "b8" {
		t.Errorf("registers show %v, and shared memory is %v", texts, regions)
	}
}

func TestIntegersOfIRAreReturnedWithASign(t *testing.T) {
	for returned, want := range map[string]string{"i32": "-2", "i8": "-2", "i64": "-2", "i24": "-2", "zeroext i8": "254"} {
		kind := returned[strings.LastIndex(returned, "i"):]
		source := "define " + returned + " @f() {\n %r = sub " + kind + " 1, 3\n ret " + kind + " %r\n}"
		if got := run(t, build(t, document.LLVM, source)).Return.Text; got != want {
			t.Errorf("%s: got %s, want %s", returned, got, want)
		}
	}
}

func TestPTXThatReturnsAFloatAsBitsShowsTheFloat(t *testing.T) {
	for body, want := range map[string]string{"add.f32 a, 1.0, 0.5;": "1.5", "sub.s32 a, 1, 3;": "-2"} {
		source := ptxHeader + ".func (.param .b32 r) f() { .reg .b32 a; " + body + " st.param.b32 [r], a; ret; }"
		if got := run(t, build(t, document.PTX, source)).Return.Text; got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}
