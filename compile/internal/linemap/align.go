package linemap

import (
	"regexp"
	"slices"
	"strings"
)

const (
	unmatched = -1
	// maxTable bounds the quadratic part of an alignment.
	maxTable = 1 << 22
)

// align returns, for each instruction of a, the index of its counterpart in b, or unmatched.
func align(a, b []instruction) []int {
	match := make([]int, len(a))
	if slices.EqualFunc(a, b, func(x, y instruction) bool { return x.text == y.text }) {
		for i := range match {
			match[i] = i
		}
		return match
	}
	for i := range match {
		match[i] = unmatched
	}
	shapesA, shapesB := keys(a, shape), keys(b, shape)
	matchInOrder(shapesA, shapesB, match)
	// What is left was moved or got other operands.
	matchLeftovers(shapesA, shapesB, match)
	matchLeftovers(keys(a, opcode), keys(b, opcode), match)
	return match
}

func keys(instructions []instruction, key func(string) string) []string {
	all := make([]string, len(instructions))
	for i, in := range instructions {
		all[i] = key(in.text)
	}
	return all
}

var numbered = regexp.MustCompile(`(%[a-z]+|\$L__[A-Za-z]+)[0-9_]+`)

// shape drops the numbers of registers and labels, which one extra instruction shifts.
func shape(text string) string { return numbered.ReplaceAllString(text, "$1") }

// opcode includes the guard, if any.
func opcode(text string) string {
	fields := strings.Fields(shape(text))
	if strings.HasPrefix(text, "@") && len(fields) > 1 {
		return fields[0] + fields[1]
	}
	return fields[0]
}

// matchInOrder pairs up a longest common subsequence, or only the common ends where that would cost too much.
func matchInOrder(a, b []string, match []int) {
	start := 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		match[start] = start
	}
	endA, endB := len(a), len(b)
	for ; endA > start && endB > start && a[endA-1] == b[endB-1]; endA, endB = endA-1, endB-1 {
		match[endA-1] = endB - 1
	}
	a, b = a[start:endA], b[start:endB]
	if len(a)*len(b) > maxTable {
		return
	}
	width := len(b) + 1
	common := make([]uint16, (len(a)+1)*width) // of a[i:] and b[j:]
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				common[i*width+j] = common[(i+1)*width+j+1] + 1
			} else {
				common[i*width+j] = max(common[(i+1)*width+j], common[i*width+j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			match[start+i] = start + j
			i, j = i+1, j+1
		case common[(i+1)*width+j] >= common[i*width+j+1]:
			i++
		default:
			j++
		}
	}
}

// matchLeftovers pairs the nth unmatched occurrence of a key in a with the nth in b.
func matchLeftovers(a, b []string, match []int) {
	taken := make([]bool, len(b))
	for _, j := range match {
		if j != unmatched {
			taken[j] = true
		}
	}
	free := map[string][]int{}
	for j, key := range b {
		if !taken[j] {
			free[key] = append(free[key], j)
		}
	}
	for i, key := range a {
		if queue := free[key]; match[i] == unmatched && len(queue) > 0 {
			match[i], free[key] = queue[0], queue[1:]
		}
	}
}
