package linemap

import (
	"regexp"
	"strings"
)

// Place is a line and a byte column of the source. The column is 0 in IR.
type Place struct{ Line, Column int }

// Work is the instructions that compute something, by their opcodes.
type Work struct {
	At    map[Place][]string
	Count map[string]int
}

// housekeeping matches what moves a value about: a folded call leaves such things too. Packing, and reading a special
// register, are work.
var housekeeping = regexp.MustCompile(`^(?:(?:ld|st)\.(?:param|local)|ret\b|mov\.\w+\s+[^,{]*, (?:[^%{]|%(?:r|rs|rd|p|f|fd)\d))|\[%SP`)

// ReadWork reads PTX with .loc directives.
func ReadWork(twin string, lineOf LineOf) Work {
	work := Work{At: map[Place][]string{}, Count: map[string]int{}}
	for _, instructions := range read(twin, lineOf) {
		for _, in := range instructions {
			if !housekeeping.MatchString(in.text) {
				opcode, place := strings.Fields(in.text)[0], Place{in.sourceLine, in.sourceColumn}
				work.At[place] = append(work.At[place], opcode)
				work.Count[opcode]++
			}
		}
	}
	return work
}
