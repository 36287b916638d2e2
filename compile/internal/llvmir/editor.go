package llvmir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Editor gathers changes to a module. They add and remove no line, and every place in the result can be traced back.
type Editor struct {
	module *Module
	edits  []edit
	// subjects holds the instruction on whose behalf text was put at an offset.
	subjects    map[int]Tokens
	taken       map[string]bool
	temporaries int
}

// Edit starts a set of changes.
func (m *Module) Edit() *Editor { return &Editor{module: m, subjects: map[int]Tokens{}} }

// Replace puts text in the place of some tokens.
func (e *Editor) Replace(ts Tokens, text string) {
	change := replace(ts, text)
	change.text += strings.Repeat("\n", strings.Count(e.module.Source[change.start:change.end], "\n"))
	e.edits = append(e.edits, change)
}

// Before puts text ahead of an instruction, after what is already there.
func (e *Editor) Before(instruction Tokens, text string) {
	start := instruction[0].Offset
	e.edits, e.subjects[start] = append(e.edits, edit{start, start, text + " "}), instruction
}

// After puts text behind an instruction.
func (e *Editor) After(instruction Tokens, text string) {
	end := instruction[len(instruction)-1].end()
	e.edits = append(e.edits, edit{end, end, " " + text + " "})
}

// Append adds a line to the module's end.
func (e *Editor) Append(text string) {
	end := len(e.module.Source)
	e.edits = append(e.edits, edit{end, end, "\n" + text})
}

// Temporary returns an unused name for a value. Being a name, it leaves numbered values their numbers.
func (e *Editor) Temporary(stem string) string {
	if e.taken == nil {
		e.taken = map[string]bool{}
		for _, token := range e.module.Tokens {
			if token.Kind == Local || token.Kind == Label {
				e.taken[strings.TrimSuffix(token.Name(), ":")] = true
			}
		}
	}
	for {
		e.temporaries++
		if name := fmt.Sprint(stem, ".", e.temporaries); !e.taken[name] {
			return "%" + name
		}
	}
}

// Compute puts an operation ahead of an instruction, with the same debug location, and returns its value's name.
func (e *Editor) Compute(instruction Tokens, stem, format string, args ...any) string {
	name := e.Temporary(stem)
	e.Before(instruction, name+" = "+fmt.Sprintf(format, args...)+instruction.Location())
	return name
}

// Done returns the changed module, or the same one if nothing changed.
func (e *Editor) Done() *Module {
	if len(e.edits) == 0 {
		return e.module
	}
	slices.SortStableFunc(e.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	edited := Parse(apply(e.module.Source, e.edits))
	edited.madeBy = e
	return edited
}

// Origin traces a line and column back to the text that was first parsed.
func (m *Module) Origin(line, column int) (int, int) {
	if m.madeBy == nil || line == 0 || column == 0 {
		return line, column
	}
	offset := 0
	for range line - 1 {
		offset = after(m.Source, offset, "\n")
	}
	for range column - 1 {
		_, size := utf8.DecodeRuneInString(m.Source[offset:])
		offset += size
	}
	for ; m.madeBy != nil; m = m.madeBy.module {
		offset = m.madeBy.origin(offset)
	}
	before := m.Source[:offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

func (e *Editor) origin(offset int) int {
	growth, done := 0, 0
	for _, change := range e.edits {
		if change.start < done {
			continue
		}
		within := offset - growth - change.start
		if within < 0 {
			break
		}
		if within < len(change.text) {
			// Added text is at fault only for a value that it took from its instruction.
			culprit := Scan(change.text[within:]).At(0)
			for _, token := range slices.Backward(e.subjects[change.start]) {
				if token.Text == culprit.Text {
					return token.Offset
				}
			}
			return change.start
		}
		growth, done = growth+len(change.text)-(change.end-change.start), change.end
	}
	return offset - growth
}

// Column is the column, in code points from 1, of one of the module's tokens.
func (m *Module) Column(token Token) int {
	return utf8.RuneCountInString(m.Source[m.LineStart(token):token.Offset]) + 1
}
