package joined

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda/hostcode"
	"ptxplay/internal/base/diag"
)

// A unit is the files of a translation unit: a .cu file, and all that it may include.
type unit map[*file]bool

func (u unit) gather(f *file) unit {
	if f != nil && !u[f] {
		u[f] = true
		for _, d := range f.directives {
			u.gather(d.included)
		}
	}
	return u
}

// addUnits adds the other .cu files, which stands in for linking them. One that would not mean there what it means
// alone is left out, with a warning.
func (j *joiner) addUnits(main *file) {
	// A file that another includes waits for that one, which may bring it in.
	var roots, others []*file
	included := unit{}
	for _, f := range j.all.list {
		for _, d := range f.directives {
			included[d.included] = true
		}
	}
	for _, f := range j.all.list {
		if included[f] {
			others = append(others, f)
		} else {
			roots = append(roots, f)
		}
	}
	earlier, names := unit{}.gather(main), map[*file]fileNames{}
	for _, f := range append(roots, others...) {
		if path.Ext(f.name) != ".cu" || earlier[f] || j.source.TooLong {
			continue
		}
		own := unit{}.gather(f)
		sides := j.compare(earlier, own, names)
		if reason := sides.clash(); reason != "" {
			j.source.Warnings = append(j.source.Warnings, diag.Diagnostic{Severity: diag.Warning, File: f.key, Line: 1, Message: fmt.Sprintf(
				"%s is left out, with its kernels and device functions, since clang compiles the .cu files as one here and %s", f.name, reason)})
			continue
		}
		j.addUnit(f, sides.hidden(), own)
		maps.Copy(earlier, own)
	}
}

// addUnit writes a .cu file, which must not see some macros.
func (j *joiner) addUnit(f *file, hidden []string, own unit) {
	j.inEarlierUnit = map[*file]bool{}
	for header := range own {
		j.inEarlierUnit[header] = header.guard == "" && !header.isOnce && j.copies[header] == 1 && j.unconditional[header]
	}
	at := mark{f.name, 1}
	for _, name := range hidden {
		j.insert(f, at, fmt.Sprintf("#pragma push_macro(%q)", name), "#undef "+name)
	}
	j.add(f)
	for _, name := range hidden {
		j.insert(f, at, fmt.Sprintf("#pragma pop_macro(%q)", name))
	}
}

// fileNames are what a file defines and mentions.
type fileNames struct {
	*file
	defined, macros []string
	// passedOn are the macros that another file may see, as it is included later.
	passedOn []string
	words    map[string]bool
}

func namesOf(f *file) fileNames {
	n := fileNames{file: f, defined: hostcode.Definitions(f.text, f.tokens), words: map[string]bool{}}
	for _, token := range f.tokens {
		n.words[token.Text] = true
	}
	for _, d := range f.directives {
		if d.word() == "define" && d.At(2).IsWord() && d.At(2).Text != f.guard {
			n.macros = append(n.macros, d.At(2).Text)
		}
		if d.included != nil || IsHeader(f.key) {
			n.passedOn = n.macros
		}
	}
	return n
}

// sides parts the files of the text so far, and of one more unit, into those of either alone and those of both.
type sides struct{ earlier, own, shared []fileNames }

func (j *joiner) compare(earlier, own unit, names map[*file]fileNames) (s sides) {
	for _, f := range j.all.list {
		if _, known := names[f]; !known && (earlier[f] || own[f]) {
			names[f] = namesOf(f)
		}
		switch {
		case earlier[f] && own[f]:
			s.shared = append(s.shared, names[f])
		case earlier[f]:
			s.earlier = append(s.earlier, names[f])
		case own[f]:
			s.own = append(s.own, names[f])
		}
	}
	return s
}

// clash says why the sides cannot be one text, or is empty.
func (s sides) clash() string {
	definers, setters := map[string]string{}, map[string]string{}
	for _, f := range s.earlier {
		for _, name := range f.defined {
			definers[name] = f.name
		}
	}
	for _, f := range s.own {
		for _, name := range f.defined {
			if other := definers[name]; other != "" {
				return fmt.Sprintf("both %s and %s define %.80s; rename one, or keep one in a header", other, f.name, name)
			}
		}
	}
	for _, f := range slices.Concat(s.earlier, s.own) {
		for _, name := range f.passedOn {
			setters[name] = f.name
		}
	}
	for _, f := range s.shared {
		at := slices.IndexFunc(f.tokens, func(t ctext.Token) bool { return setters[t.Text] != "" })
		if name := f.tokens.At(at).Text; at >= 0 {
			return fmt.Sprintf("%s, which they share, uses the macro %.80s of %s; define it in the header", f.name, name, setters[name])
		}
	}
	return ""
}

// hidden lists the macros of the earlier files that the unit mentions, and would not see alone.
func (s sides) hidden() []string {
	var names []string
	for _, f := range s.earlier {
		for _, name := range f.macros {
			if slices.ContainsFunc(s.own, func(own fileNames) bool { return own.words[name] }) {
				names = append(names, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
