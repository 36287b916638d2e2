package nvcc

import (
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"slices"
	"strings"

	"ptxplay/compile/internal/ctext"
	"ptxplay/internal/base/document"
)

// File is a source or a header.
type File = document.File

// Files are those of one build, with valid names. The first is the main source.
type Files []File

// madePrefix starts the name of each file that a build makes. No document's file has such a name.
const (
	madePrefix  = "build|"
	programName = madePrefix + "program"
)

type language int

const (
	header language = iota
	cuda
	cpp
	c
)

var languages = map[string]language{".cu": cuda, ".cpp": cpp, ".cc": cpp, ".cxx": cpp, ".c": c}

func languageOf(name string) language { return languages[strings.ToLower(path.Ext(name))] }

// A unit is a file that is compiled by itself.
type unit struct {
	name     string
	language language
	index    int
}

func (u unit) made(extension string) string { return fmt.Sprint(madePrefix, u.index, extension) }

var notInName = regexp.MustCompile(`\W`)

// moduleID is part of the symbol of whatever is private to a unit. nvcc's own depends on the folder, and at times on the clock.
func (u unit) moduleID() string {
	name := notInName.ReplaceAllString(path.Base(u.name), "_")
	return fmt.Sprintf("_%08x_%d_%s_%08x", crc32.ChecksumIEEE([]byte(u.name)), len(name), name, u.index)
}

var includePattern = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)[">]`)

// units leaves out a source that another includes, which would be defined twice.
func (files Files) units() []unit {
	included := map[string]bool{}
	for _, file := range files {
		for _, match := range includePattern.FindAllStringSubmatch(file.Source, -1) {
			included[path.Clean(match[1])], included[path.Join(path.Dir(file.Name), match[1])] = true, true
		}
	}
	var units []unit
	for i, file := range files {
		language := languageOf(file.Name)
		if i == 0 && (language == header || HasKernel(file.Source)) {
			language = cuda
		}
		if language != header && (i == 0 || !included[file.Name]) {
			units = append(units, unit{file.Name, language, len(units)})
		}
	}
	return units
}

// HasKernel reports whether a source declares a kernel.
func HasKernel(source string) bool {
	return slices.ContainsFunc(ctext.Scan(source), func(t ctext.Token) bool { return t.Text == "__global__" })
}

// includePath comes after the system's, so that a user's math.h or time.h does not stand in for the real one.
func (files Files) includePath() []string {
	args := []string{"-idirafter", "."}
	for _, file := range files {
		for folder := path.Dir(file.Name); !slices.Contains(args, folder); folder = path.Dir(folder) {
			args = append(args, "-idirafter", folder)
		}
	}
	return args
}

// find returns the index of the file that a tool names, or -1.
func (files Files) find(folder, name string) int {
	name = path.Clean(strings.TrimPrefix(name, folder+"/"))
	return slices.IndexFunc(files, func(f File) bool { return f.Name == name })
}

// label is a file's name in a position, where the main source has none.
func (files Files) label(index int) string {
	if index <= 0 {
		return ""
	}
	return files[index].Name
}
