package foreign

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ptxplay/compile/internal/llvmir"
)

func TestChangesKeepLinesOnAnyText(t *testing.T) {
	words := strings.Fields(`define declare attributes #0 = { } ( ) , * i32 float ptr %a @"a+b" @f call load getelementptr byval addrspace
		comdat section "s" "target-cpu" target datalayout !dbg !1 !range !DIFile denormal_fpenv float: f0x3C00 0.1 +inf dead_on_return`)
	messages := []string{"use of undefined value '@f'", "use of undefined metadata", "expected comma after", "unsupported characters", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var source strings.Builder
		for range 1 + random.IntN(30) {
			source.WriteString(words[random.IntN(len(words))] + []string{" ", "\n"}[random.IntN(2)])
		}
		m := llvmir.Parse(source.String() + "last")
		changed := []*llvmir.Module{Retarget(m, "nvptx64")}
		if repair, found := Mend(m, Complaint{messages[random.IntN(len(messages))], m.Tokens[random.IntN(len(m.Tokens))]}); found {
			changed = append(changed, repair.Module)
		}
		for _, c := range changed {
			if before, _, kept := strings.Cut(c.Source, "last"); kept && strings.Count(before, "\n") != strings.Count(m.Source, "\n") {
				t.Fatalf("%q became %q", m.Source, c.Source)
			}
		}
	}
}
