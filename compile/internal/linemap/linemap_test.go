package linemap

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func function(body ...string) string {
	return "// -- Begin function f\n.func f(\n)\n{\n" + strings.Join(body, "\n") + "\n// -- End function\n}"
}

func loc(line int) string { return fmt.Sprintf("\t.loc\t1 %d 0 // src:%[1]d:0", line) }

func bodyLines(plain, twin []string) []int {
	lines, _ := Build(function(plain...), function(twin...), func(file string, line int) int { return map[string]int{"src": line}[file] })
	return lines[4 : 4+len(plain)]
}

func TestDifferingTwin(t *testing.T) {
	got := bodyLines(
		[]string{".reg .b32 %r<9>;", "ld.global.nc.b32 %r1, [%rd1];", "add.s32 %r2, %r1, 1;", "$L__BB0_1:", "mul.lo.s32 %r3, %r2, 3;",
			"shl.b32 %r4, %r3, 2;", "call.uni g,", "(param0);", "ret;"},
		[]string{loc(1), "ld.global.b32 %r1, [%rd1];", "mov.b32 %r2, %r1;", loc(3), "mul.lo.s32 %r4, %r3, 3;", loc(2), "add.s32 %r3, %r2, 1;",
			loc(4), "shl.b32 %r5, %r4, %r9;", "\t.loc\t2 80 1 // header.h:80:1 @[ src:5:2 ]", "call.uni g,", "(param0);", loc(0), "ret;"})
	if want := []int{0, 0, 2, 0, 3, 4, 5, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReorderingAndExtrasDoNotMoveLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var plain, twin []string
		var want []int
		for line := range rapid.IntRange(1, 30).Draw(t, "count") {
			plain, want = append(plain, fmt.Sprintf("add.s32 %%r%d, %%r1, %[1]d;", line+1)), append(want, line+1)
		}
		for _, line := range rapid.Permutation(want).Draw(t, "order") {
			twin = append(twin, loc(line), fmt.Sprintf("add.s32 %%r%d, %%r1, %d;", len(twin), line))
			if rapid.Bool().Draw(t, "extra") {
				twin = append(twin, loc(99), "add.s32 %r1, %r1, %r1;")
			}
		}
		if got := bodyLines(plain, twin); !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}
