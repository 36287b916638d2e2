package document

import "testing"

func TestAProgramStaysReadableAndKeepsItsBytes(t *testing.T) {
	expectFixture(t, "version1-program.json", Document{
		Language: CUDA, Source: "int main() {}", Compiler: NVCC, Name: "sum.cu", Files: []File{{Name: "lib/say.h", Source: "// π\n"}},
		Program: &Program{Args: []string{"-n=64", ""}, Stdin: "7\n"},
		Launch: Launch{
			Args:      []Argument{{Name: "a", Type: "f32", Buffer: &Buffer{Count: 4}, Offset: 1}, {Type: "f32", Into: "a", Offset: 2}},
			Variables: []Argument{{Name: "gain", Type: "s32", Value: "3"}},
		},
		Moment:      Moment{Step: 9, Launch: 2},
		Breakpoints: Breakpoints{Files: map[string][]int{"lib/say.h": {1, 3}}},
		Compare:     &Variant{Compiler: Clang},
	})
}
