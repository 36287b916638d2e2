package nvcc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/number"
	"ptxplay/internal/base/variable"
)

func TestAVariableKeepsItsShapeThroughTypedefs(t *testing.T) {
	elements := []struct {
		spelling string
		number   number.Type
		size     int
	}{
		{"unsigned long long", "u64", 8}, {"signed char", "s8", 1}, {"struct ushort3", "u16", 6}, {"struct __half", "f16", 2},
		{"struct Pair", "f32", 12}, {"struct Mixed", "", 0}, {"struct Padded", "s32", 0}, {"char *", "", 8},
	}
	rapid.Check(t, func(t *rapid.T) {
		element := rapid.SampledFrom(elements).Draw(t, "element")
		want := variable.Variable{Name: "v", Type: element.number, ElementSize: element.size}
		lowered := "struct Pair {\nfloat a;\nfloat b[2];};\nstruct Mixed { int a; float b;};\n" +
			"struct Padded { int a;} __attribute__((__aligned__(16)));\n"
		last := element.spelling
		for i, extents := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 99), 0, 2), 0, 3).Draw(t, "typedefs") {
			lowered += fmt.Sprintf("# 1 \"a{.cu\"\ntypedef %s t%d", last, i)
			for _, extent := range extents {
				lowered += fmt.Sprintf("[%d]", extent)
			}
			lowered, last, want.Dimensions = lowered+";\n", fmt.Sprint("t", i), slices.Concat(extents, want.Dimensions)
		}
		lowered += "___device__(static  __no_sc__) void f(\nint x){\n{ g(\"}\\\";\", '{'); }}\n"
		value := rapid.SampledFrom([]string{"", " = {{1},{2}}"}).Draw(t, "value")
		lowered += "static  __constant__  __var_used__ " + last + " v" + value + ";\n"
		if _, got := readDeclarations(lowered).describe(nil); !reflect.DeepEqual(got.Module, map[string]variable.Variable{"v": want}) {
			t.Errorf("got %+v, want %+v, from\n%s", got.Module, want, lowered)
		}
	})
}

func TestColumns(t *testing.T) {
	for _, c := range []struct {
		line, quoted string
		first, after int
	}{
		{"\t/* é */ a = a + b;", "  a = ^a + b;", 14, 15},
		{"__global__ void k() { lost; }", "  __attribute__((global)) void k() { ^lost; }", 23, 27},
		{"TWICE(x);", "  x + ^x;", 0, 0},
	} {
		first, after := columns(c.line, strings.Replace(c.quoted, "^", "", 1), strings.Index(c.quoted, "^"))
		if first != c.first || after != c.after {
			t.Errorf("%q: columns %d to %d", c.line, first, after)
		}
	}
}

// Inline assembly can put any text in the PTX, and #error or #line in a message.
func FuzzToolOutput(f *testing.F) {
	f.Add(".entry k(\n)\n{\n\t.loc\t1 2 0\n\t.loc\t2 9 1, function_name $L, inlined_at 1 2 0\n\tret;\n\t.loc\t1 3 0\n\tret;\n}\n" +
		"\t.file\t1 \"/b/a.cu\"\n")
	f.Add("a.cu(2): error: no\n  x;\n  ^\n   detected during instantiation of \"f\" at line 1 of a.cu\n/b/a.cu:7:1: error: no\n")
	f.Add("ld: ./a.cu:2: undefined reference to `f'\nstruct s {\nstruct s a;};\ntypedef t t;\n__global__ void k(\nt (*p)[2]){\n{}}")
	f.Add("struct s {;\n}}}{;struct t {")
	files := Files{{Name: "a.cu", Source: "int x;\nx;"}}
	f.Fuzz(func(t *testing.T, text string) {
		m := readModule("a.cu", text+"\n", text, files, "/b")
		if lines := strings.Count(m.PTX, "\n") + 1; len(m.Lines) != lines || len(m.Places) != lines || slices.Max(m.Lines) > 2 {
			t.Errorf("%d lines of PTX are at %v", lines, m.Lines)
		}
		said := newMessages(files, "/b")
		for _, d := range slices.Concat(said.ofCompiler(text), said.ofLinker(text), []diag.Diagnostic{said.unexplained("as", text)}) {
			if d.Line > 2 || d.Column > 7 || d.Message == "" {
				t.Errorf("%+v", d)
			}
		}
	})
}
