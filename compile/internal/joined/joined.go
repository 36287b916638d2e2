// Package joined makes one text of a document's files, by putting each in the place of its #include.
//
// clang then needs no file of the user's, so its command line is the same for every document and can be started ahead.
// The rest of the compiler counts lines of that text, and Position turns them back. #line directives give __FILE__ and
// __LINE__ their true values, so what clang prints goes through Line.
package joined

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"ptxplay/compile/internal/cuda"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

// Source is a document's files as one text.
type Source struct {
	Text string
	// TooLong is set when the text grew past its limit, and was cut short.
	TooLong bool
	// Warnings tell of the .cu files that were left out. Their positions are final.
	Warnings []diag.Diagnostic

	// files is keyed as positions are, with "" for the main source.
	files map[string]*file
	// origins has an entry for each line of Text. It is nil where that is the main source alone.
	origins []origin
	lines   map[mark]int
}

// A mark is a line as clang knows it. Each copy of a file has a name of its own.
type mark struct {
	name string
	line int
}

func (m mark) directive() string { return fmt.Sprintf(`#line %d "%s"`, m.line, m.name) }

type origin struct {
	file *file
	mark mark
}

// Single is a source that has no other files.
func Single(source string) *Source {
	return &Source{Text: source, files: map[string]*file{"": {text: source}}}
}

// Join starts from the main source and, for CUDA, adds the other .cu files after it. The text may have about maxBytes.
func Join(doc document.Document, maxBytes int) *Source {
	if len(doc.Files) == 0 {
		return Single(doc.Source)
	}
	all := readFiles(doc)
	j := newJoiner(all, maxBytes)
	main := all.byName[doc.MainName()]
	j.add(main)
	if doc.Language == document.CUDA {
		j.addUnits(main)
	}
	j.source.Text = j.text.String()
	if len(j.copies) == 1 && j.copies[main] == 1 && !main.probes {
		single := Single(doc.Source)
		single.Warnings = j.source.Warnings
		return single
	}
	return j.source
}

// Line is the line of Text for a place that clang names. It is 0 outside the user's files.
func (s *Source) Line(name string, line int) int {
	if name == cuda.SourceName {
		return line
	}
	return s.lines[mark{name, line}]
}

// Position is where a line of Text came from.
func (s *Source) Position(line int) diag.Position {
	switch {
	case s.origins == nil:
		return diag.Position{Line: line}
	case line < 1 || line > len(s.origins):
		return diag.Position{}
	}
	at := s.origins[line-1]
	return diag.Position{File: at.file.key, Line: at.mark.line}
}

// Describe words a line of Text for a message.
func (s *Source) Describe(line int) string {
	if line < 1 || line > len(s.origins) {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprintf("line %d of %s", s.origins[line-1].mark.line, s.origins[line-1].file.name)
}

// Files gives the text of each file, by the name that positions have for it.
func (s *Source) Files() map[string]string {
	texts := map[string]string{}
	for key, f := range s.files {
		texts[key] = f.text
	}
	return texts
}

// IsHeader reports whether a position's file is there only to be included.
func IsHeader(name string) bool { return name != "" && path.Ext(name) != ".cu" }

var plainLineDirective = regexp.MustCompile(`(?m)^#line \d+$`)

// WithMarks takes a rearranged Text, whose #line directives count its own lines, and has them name the files.
func (s *Source) WithMarks(text string) string {
	if s.origins == nil {
		return text
	}
	return plainLineDirective.ReplaceAllStringFunc(text, func(directive string) string {
		if line, _ := strconv.Atoi(strings.TrimPrefix(directive, "#line ")); line >= 1 && line <= len(s.origins) {
			return s.origins[line-1].mark.directive()
		}
		return directive
	})
}
