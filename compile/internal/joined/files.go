package joined

import (
	"cmp"
	"path"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/internal/base/document"
)

// A file is one of the document's.
type file struct {
	// key is its name in a position.
	name, key, text string
	tokens          ctext.Tokens
	directives      []directive
	// guard is the macro of its include guard, if it has one.
	guard string
	// isOnce is set by #pragma once.
	isOnce bool
	// probes is set where it asks __has_include about one of the files.
	probes bool
}

// A directive is one of the preprocessor's, from its # on.
type directive struct {
	ctext.Tokens
	// included is the file of the document that an #include names, and end the offset after that name.
	included *file
	end      int
	// next is the token that follows the directive.
	next ctext.Token
}

func (d directive) word() string { return d.At(1).Text }

type fileSet struct {
	list []*file
	// byFoldedName serves sources from Windows, where case does not matter.
	byName, byFoldedName map[string]*file
	// byEnding has each name less its first folders. An ending that several files have gives nil.
	byEnding map[string]*file
}

func readFiles(doc document.Document) *fileSet {
	all := &fileSet{byName: map[string]*file{}, byFoldedName: map[string]*file{}, byEnding: map[string]*file{}}
	for i, given := range append([]document.File{{Name: doc.MainName(), Source: doc.Source}}, doc.Files...) {
		f := &file{name: given.Name, text: document.Document{Source: given.Source}.CleanSource()}
		if i > 0 {
			f.key = f.name
		}
		all.index(f)
	}
	undefined := map[string]bool{}
	for _, f := range all.list {
		all.readDirectives(f)
		for _, d := range f.directives {
			if d.word() == "undef" {
				undefined[d.At(2).Text] = true
			}
		}
	}
	for _, f := range all.list {
		if macro := f.guardMacro(); !undefined[macro] {
			f.guard = macro
		}
	}
	return all
}

func (all *fileSet) index(f *file) {
	all.list = append(all.list, f)
	all.byName[f.name], all.byFoldedName[strings.ToLower(f.name)] = f, f
	for _, ending, more := strings.Cut(f.name, "/"); more; _, ending, more = strings.Cut(ending, "/") {
		if _, taken := all.byEnding[ending]; taken {
			all.byEnding[ending] = nil
		} else {
			all.byEnding[ending] = f
		}
	}
}

func (all *fileSet) readDirectives(f *file) {
	f.tokens = ctext.Scan(f.text)
	for start, end := 0, 1; start < len(f.tokens); start, end = end, end+1 {
		if f.tokens[start].Directive == 0 {
			continue
		}
		for f.tokens.At(end).Directive == f.tokens[start].Directive {
			end++
		}
		d := directive{Tokens: f.tokens[start:end], next: f.tokens.At(end)}
		switch word := d.word(); {
		case word == "include":
			d.included, d.end = all.find(f, d.At(2))
		case word == "pragma" && d.At(2).Text == "once":
			f.isOnce = true
		}
		for i, token := range d.Tokens {
			if token.Text == "__has_include" {
				found, _ := all.find(f, d.At(i+2))
				f.probes = f.probes || found != nil
			}
		}
		f.directives = append(f.directives, d)
	}
}

// nesting is what a directive adds to the depth of conditions.
func nesting(word string) int {
	switch word {
	case "if", "ifdef", "ifndef":
		return 1
	case "endif":
		return -1
	}
	return 0
}

func startsBranch(word string) bool { return word == "else" || strings.HasPrefix(word, "elif") }

// find looks for a header whose name starts at a token: if quoted, beside the file that names it, and then in the
// document's folder. Unless it is one of ours, it may also be beside the main source or in any one other folder. It gives
// the offset after the name.
func (all *fileSet) find(from *file, opener ctext.Token) (*file, int) {
	name, end := ctext.HeaderAt(from.text, opener)
	if name = strings.ReplaceAll(name, `\`, "/"); name == "" || path.IsAbs(name) {
		return nil, 0
	}
	near := []string{path.Join(path.Dir(from.name), name), path.Clean(name)}
	if opener.Text == "<" {
		near[0] = near[1]
	}
	if f := cmp.Or(all.byName[near[0]], all.byName[near[1]]); f != nil || cuda.HasHeader(name) {
		return f, end
	}
	beside := path.Join(path.Dir(all.list[0].name), name)
	f := cmp.Or(all.byName[beside], all.byEnding[near[1]])
	return cmp.Or(f, all.byFoldedName[strings.ToLower(near[0])], all.byFoldedName[strings.ToLower(near[1])]), end
}

// guardMacro is the macro of an include guard around the whole file, or "".
func (f *file) guardMacro() string {
	if len(f.directives) < 3 || f.tokens[0].Directive == 0 {
		return ""
	}
	macro := f.directives[1].At(2).Text
	var condition strings.Builder
	for _, token := range f.directives[0].Tokens[1:] {
		condition.WriteString(token.Text + " ")
	}
	switch condition.String() {
	case "ifndef " + macro + " ", "if ! defined " + macro + " ", "if ! defined ( " + macro + " ) ":
	default:
		return ""
	}
	depth := 0
	for _, d := range f.directives {
		if depth += nesting(d.word()); depth == 0 && d.next.Text == "" && f.directives[1].word() == "define" {
			return macro
		}
		if depth == 0 || depth == 1 && startsBranch(d.word()) {
			break
		}
	}
	return ""
}

// endsInComment reports whether the file leaves a comment open, which must not run on into the next.
func (f *file) endsInComment() bool {
	last := f.tokens.At(len(f.tokens) - 1)
	return len(ctext.Scan(f.text[last.Offset+len(last.Text):]+"\n\n;")) == 0
}
