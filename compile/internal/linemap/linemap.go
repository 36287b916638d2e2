// Package linemap finds the source line of each PTX instruction.
//
// Debug information can change the instructions that llc picks, so the PTX that users see is compiled without it.
// A twin compiled with .loc directives supplies the lines, and the two are aligned function by function.
package linemap

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// An instruction is one statement, on the PTX lines from first to last.
type instruction struct {
	text                     string
	first, last              int
	sourceLine, sourceColumn int
	loc                      directive
}

// A directive is a .loc: its line in the twin, and its place with all that the code was inlined through.
type directive struct {
	line  int
	place string
}

// Build returns, for each line of plain, the line of file that it came from, or 0. Where the twin has a new .loc,
// places has a number for what that names.
func Build(plain, twin, file string) (lines, places []int) {
	lines = make([]int, strings.Count(plain, "\n")+1)
	places = make([]int, len(lines))
	located := read(twin, file)
	for name, instructions := range read(plain, file) {
		var last directive
		numbers := map[string]int{}
		for i, j := range align(instructions, located[name]) {
			if j == unmatched {
				continue
			}
			if now := located[name][j].loc; now != last {
				numbers[now.place] = cmp.Or(numbers[now.place], len(numbers)+1)
				places[instructions[i].first], last = numbers[now.place], now
			}
			for line := instructions[i].first; line <= instructions[i].last; line++ {
				lines[line] = located[name][j].sourceLine
			}
		}
	}
	return lines, places
}

// read returns each function's instructions. It relies on llc's layout and comments.
func read(ptx, file string) map[string][]instruction {
	// The comment on a .loc lists the places through which the code was inlined, innermost first.
	place := regexp.MustCompile(regexp.QuoteMeta(file) + `:(\d+)(?::(\d+))?`)
	functions := map[string][]instruction{}
	var function string
	var inBody, continued bool
	var sourceLine, sourceColumn int
	var at directive
	for i, line := range strings.Split(ptx, "\n") {
		code, comment, _ := strings.Cut(line, "//")
		code = strings.TrimSpace(code)
		_, begun, begins := strings.Cut(comment, "-- Begin function ")
		switch {
		case begins:
			function, inBody, continued, sourceLine = begun, false, false, 0
		case strings.Contains(comment, "-- End function"):
			function, inBody = "", false
		case !inBody:
			inBody = function != "" && code == "{"
		case strings.HasPrefix(code, ".loc\t") || strings.HasPrefix(code, ".loc "):
			sourceLine, at = 0, directive{i, comment}
			if match := place.FindStringSubmatch(comment); match != nil {
				sourceLine, _ = strconv.Atoi(match[1])
				sourceColumn, _ = strconv.Atoi(match[2])
			}
		case code == "":
		case continued:
			current := &functions[function][len(functions[function])-1]
			current.last = i
			continued = !strings.Contains(code, ";")
		case isInstruction(code):
			functions[function] = append(functions[function], instruction{code, i, i, sourceLine, sourceColumn, at})
			continued = !strings.Contains(code, ";")
		}
	}
	return functions
}

// isInstruction is false for braces, labels and directives. Inline assembly may have those and more on one line.
func isInstruction(code string) bool {
	code = strings.Trim(code, "{} \t")
	if strings.HasPrefix(code, ".") {
		_, code, _ = strings.Cut(code, ";")
	}
	return code != "" && !strings.HasSuffix(code, ":")
}
