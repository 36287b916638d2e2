package joined

import (
	"fmt"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
)

// A joiner writes the text. It evaluates no condition, and leaves a file out only where a guard is sure to.
type joiner struct {
	all      *fileSet
	source   *Source
	text     strings.Builder
	maxBytes int
	copies   map[*file]int
	// open holds the files being written, outermost first.
	open []*file
	// branches numbers the branches of conditions that are open, and starts with 0 for none.
	branches   []int
	lastBranch int
	// reached holds the branch in which each guard was last passed.
	reached map[string]branch
	// unconditional holds the files that are sure to have been read.
	unconditional map[*file]bool
	// inEarlierUnit holds the files that a unit has from an earlier one, when it first includes them.
	inEarlierUnit map[*file]bool
}

// A branch is a number, and its index among those that are open.
type branch struct{ number, depth int }

func newJoiner(all *fileSet, maxBytes int) *joiner {
	source := &Source{files: map[string]*file{}, lines: map[mark]int{}}
	return &joiner{
		all: all, source: source, maxBytes: maxBytes, branches: []int{0},
		copies: map[*file]int{}, reached: map[string]branch{}, unconditional: map[*file]bool{},
	}
}

// write adds whole lines, which start at a mark.
func (j *joiner) write(f *file, at mark, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		j.insert(f, at, line)
		j.source.lines[at] = len(j.source.origins)
		at.line++
	}
}

// insert adds lines of our own, and puts them down to a line of a file.
func (j *joiner) insert(f *file, at mark, lines ...string) {
	for _, line := range lines {
		j.text.WriteString(line)
		j.text.WriteByte('\n')
		j.source.origins = append(j.source.origins, origin{f, at})
	}
	j.source.TooLong = j.text.Len() > j.maxBytes
}

// onceMacro stands in for a #pragma once, which has no meaning within one text.
func (j *joiner) onceMacro(f *file) string {
	return fmt.Sprint("__playground_once_", slices.Index(j.all.list, f))
}

// isRedundant reports whether a file has surely been read before, and has no more to give.
func (j *joiner) isRedundant(f *file) bool {
	if j.inEarlierUnit[f] {
		delete(j.inEarlierUnit, f)
		return true
	}
	guard := f.guard
	if f.isOnce {
		guard = j.onceMacro(f)
	}
	if guard == "" {
		return false
	}
	depth := len(j.branches) - 1
	if last, passed := j.reached[guard]; passed && last.depth <= depth && j.branches[last.depth] == last.number {
		return true
	}
	j.reached[guard] = branch{j.branches[depth], depth}
	return false
}

// add writes a file, with those that it includes.
func (j *joiner) add(f *file) {
	if j.source.TooLong || j.isRedundant(f) {
		return
	}
	at := mark{strings.Repeat("./", j.copies[f]) + f.name, 1}
	j.copies[f]++
	j.unconditional[f] = j.unconditional[f] || len(j.branches) == 1
	j.source.files[f.key] = f
	// A second copy within the first may be under a condition that ends the cycle. So may a third, and then this is not read.
	if first := slices.Index(j.open, f); first >= 0 && slices.Contains(j.open[first+1:], f) {
		j.insert(f, at, at.directive())
		j.write(f, at, fmt.Sprintf(`#error "%s includes itself; start it with #pragma once"`, f.name))
		return
	}
	if f.isOnce {
		j.insert(f, at, "#ifndef "+j.onceMacro(f), "#define "+j.onceMacro(f))
	}
	j.open = append(j.open, f)
	depth := len(j.branches)
	j.addBody(f, at)
	j.open, j.branches = j.open[:len(j.open)-1], j.branches[:depth]
	if f.isOnce {
		j.insert(f, at, "#endif")
	}
}

func (j *joiner) addBody(f *file, at mark) {
	text, done, indent := j.withProbesAnswered(f), 0, 0
	// cut writes the text up to a token. What follows goes on at that token's line, and at the column of an offset on it.
	cut := func(token ctext.Token, resume int) {
		j.insert(f, at, at.directive())
		j.write(f, at, strings.Repeat(" ", indent)+text[done:token.Offset])
		at.line = token.Line + strings.Count(text[token.Offset:resume], "\n")
		done, indent = resume, resume-strings.LastIndexByte(text[:resume], '\n')-1
	}
	depth, hasIncluded := len(j.branches), false
	for i, d := range f.directives {
		isGuard := f.guard != "" && (i == 0 || i == len(f.directives)-1)
		if !isGuard {
			j.follow(d.word(), depth)
		}
		switch {
		case d.included != nil:
			cut(d.Tokens[0], d.end)
			j.add(d.included)
			hasIncluded = true
		case hasIncluded && d.next.Text != "" && (d.word() == "endif" || startsBranch(d.word())):
			// clang does not read the #line directives of a branch that it skips.
			cut(d.next, d.next.Offset)
		}
	}
	j.insert(f, at, at.directive())
	j.write(f, at, strings.Repeat(" ", indent)+text[done:])
	at.line += strings.Count(text[done:], "\n")
	j.insert(f, at, "") // for a backslash at the end to join
	if f.endsInComment() {
		j.insert(f, at, "*/", at.directive())
		j.write(f, at, `#error "a comment that starts with /* is still open at the end of this file"`)
	}
}

// follow keeps track of the open branches. A file cannot close the first depth of them, which are not its own.
func (j *joiner) follow(word string, depth int) {
	if (word == "endif" || startsBranch(word)) && len(j.branches) > depth {
		j.branches = j.branches[:len(j.branches)-1]
	}
	if nesting(word) > 0 || startsBranch(word) {
		j.lastBranch++
		j.branches = append(j.branches, j.lastBranch)
	}
}

// withProbesAnswered is a file's text with 1 for each __has_include of a file of the document.
func (j *joiner) withProbesAnswered(f *file) string {
	if !f.probes {
		return f.text
	}
	text := []byte(f.text)
	for i, token := range f.tokens {
		if token.Text != "__has_include" {
			continue
		}
		if found, end := j.all.find(f, f.tokens.At(i+2)); found != nil {
			ctext.Blank(text[token.Offset:end])
			copy(text[token.Offset:], "(1")
		}
	}
	return string(text)
}
