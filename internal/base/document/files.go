package document

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
)

// MaxFiles bounds the files beside a source, and maxNameBytes the name of each.
const (
	MaxFiles     = 200
	maxNameBytes = 200
)

// File is a source or a header beside a document's main source. Its name is a path below their common folder, with slashes.
type File struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// MainName is the file name of the main source, as the other files and the compilers know it.
func (d Document) MainName() string { return cmp.Or(d.Name, "main.cu") }

// SourceOf gives the text of one of Files, or the main source for an empty name.
func (d Document) SourceOf(name string) (source string, found bool) {
	if name == "" {
		return d.Source, true
	}
	if at := slices.IndexFunc(d.Files, func(file File) bool { return file.Name == name }); at >= 0 {
		return d.Files[at].Source, true
	}
	return "", false
}

// SourceBytes is the size of all the document's files together.
func (d Document) SourceBytes() int {
	bytes := len(d.Source)
	for _, file := range d.Files {
		bytes += len(file.Source)
	}
	return bytes
}

func (d Document) validateNames() error {
	if len(d.Files) > MaxFiles {
		return fmt.Errorf("the list of files is %w: the limit is %d", ErrTooLarge, MaxFiles)
	}
	names := map[string]bool{}
	for _, file := range append([]File{{Name: d.MainName()}}, d.Files...) {
		if err := ValidateName(file.Name); err != nil {
			return err
		}
		if names[file.Name] {
			return fmt.Errorf("two files are named %q; the main source is %q unless the document names it", file.Name, d.MainName())
		}
		names[file.Name] = true
	}
	for _, file := range append([]File{{Name: d.MainName()}}, d.Files...) {
		for folder := path.Dir(file.Name); folder != "."; folder = path.Dir(folder) {
			if names[folder] {
				return fmt.Errorf("%q is both a file and the folder of %q", folder, file.Name)
			}
		}
	}
	return nil
}

// ValidateName refuses a name that leaves the folder, and what a compiler would take for an option or would have to escape.
func ValidateName(name string) error {
	isOdd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`\"<>|*?:`, r) }
	switch {
	case len(name) > maxNameBytes:
		return fmt.Errorf("the file name %.40q… is longer than %d bytes", name, maxNameBytes)
	case !fs.ValidPath(name) || name == ".":
		return fmt.Errorf("the file name %q must be a path inside the document's folder, such as lib/say.h, with no . or .. in it", name)
	case strings.ContainsFunc(name, isOdd) || name[0] == '-' || name[0] == '@':
		return fmt.Errorf(`the file name %q must not start with - or @, or have any of \"<>|*?: in it`, name)
	}
	return nil
}
