package signature

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// FrameRemarks is the flag that has llc describe each stack frame on its standard error.
const FrameRemarks = "-pass-remarks-analysis=stack-frame-layout"

// declaration is how a remark names a variable.
type declaration struct{ name, file, line string }

// frameSlot is one object of a stack frame.
type frameSlot struct {
	offset, size int
	holds        []declaration
}

func (s *frameSlot) names() string {
	var names []string
	for _, held := range s.holds {
		names = append(names, held.name)
	}
	return strings.Join(slices.Compact(names), " or ")
}

var (
	slotRemark     = regexp.MustCompile(`^Offset: \[SP\+(\d+)\], Type: Variable, Align: \d+, Size: (\d+)$`)
	variableRemark = regexp.MustCompile(`^    (\S+) @ (.*):(\d+)$`)
)

// readFrames gives each function's slots, lowest first.
func readFrames(remarks string) map[string][]frameSlot {
	frames, function := map[string][]frameSlot{}, ""
	for line := range strings.SplitSeq(remarks, "\n") {
		slots := frames[function]
		if name, begins := strings.CutPrefix(line, "Function: "); begins {
			function = name
		} else if match := slotRemark.FindStringSubmatch(line); match != nil {
			offset, _ := strconv.Atoi(match[1])
			size, _ := strconv.Atoi(match[2])
			frames[function] = append(slots, frameSlot{offset: offset, size: size})
		} else if match := variableRemark.FindStringSubmatch(line); match != nil && len(slots) > 0 {
			last := &slots[len(slots)-1]
			last.holds = append(last.holds, declaration{match[1], match[2], match[3]})
		}
	}
	for _, slots := range frames {
		slices.SortStableFunc(slots, func(a, b frameSlot) int { return cmp.Compare(a.offset, b.offset) })
	}
	return frames
}
