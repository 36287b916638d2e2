// Package linemap finds the source line of each PTX instruction.
//
// Debug information can change the instructions that llc picks, so the PTX that users see is compiled without it.
// A twin compiled with .loc directives supplies the lines, and the two are aligned function by function.
package linemap

import (
	"regexp"
	"strconv"
	"strings"
)

// An instruction is one statement, on the PTX lines from first to last.
type instruction struct {
	text                     string
	first, last              int
	sourceLine, sourceColumn int
}

// Build returns, for each line of plain, the line of file that it came from, or 0.
func Build(plain, twin, file string) []int {
	lines := make([]int, strings.Count(plain, "\n")+1)
	located := read(twin, file)
	for name, instructions := range read(plain, file) {
		for i, j := range align(instructions, located[name]) {
			if j == unmatched {
				continue
			}
			for line := instructions[i].first; line <= instructions[i].last; line++ {
				lines[line] = located[name][j].sourceLine
			}
		}
	}
	return lines
}

// read returns each function's instructions. It relies on llc's layout and comments.
func read(ptx, file string) map[string][]instruction {
	// The comment on a .loc lists the places through which the code was inlined, innermost first.
	place := regexp.MustCompile(regexp.QuoteMeta(file) + `:(\d+)(?::(\d+))?`)
	functions := map[string][]instruction{}
	var function string
	var inBody, continued bool
	var sourceLine, sourceColumn int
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
			sourceLine = 0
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
			functions[function] = append(functions[function], instruction{code, i, i, sourceLine, sourceColumn})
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
