package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ptxplay/internal/base/document"
)

var includeDirective = regexp.MustCompile(`(?m)(?:^|\r)[^\S\r\n]*#[ \t]*include[ \t]*(["<])([^">\r\n]+)[">]`)

// A diskFile is a source as it was found.
type diskFile struct {
	// path keeps each .. in it, which the system and not the text must resolve where a folder is a link.
	path, absolute, text string
}

// A gatherer collects sources with the local files that they include. The first is the main source.
type gatherer struct {
	files []diskFile
	// searched are the folders in which an #include is sought after the includer's own.
	searched []string
	bytes    int
}

// readText stops one byte past the limit, which is enough for the document to be refused.
func readText(input io.Reader) (string, error) {
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, document.MaxSourceBytes+1))
	return string(data), err
}

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

// add takes a file once. Past a limit it takes none, as those that it has are enough for the document to be refused.
func (g *gatherer) add(path string, read func(path string) (string, error)) error {
	absolute, err := filepath.Abs(path)
	isKnown := slices.ContainsFunc(g.files, func(f diskFile) bool { return f.absolute == absolute })
	if err != nil || isKnown || g.bytes > document.MaxSourceBytes || len(g.files) > document.MaxFiles+1 {
		return err
	}
	text, err := read(path)
	g.files, g.bytes = append(g.files, diskFile{path, absolute, text}), g.bytes+len(text)
	return err
}

// followIncludes leaves a file that it does not find to the compiler, which may have it, or may not need it.
func (g *gatherer) followIncludes() error {
	for i := 0; i < len(g.files); i++ { //nolint:intrange // The list grows.
		folder, _ := filepath.Split(g.files[i].path)
		for _, match := range includeDirective.FindAllStringSubmatch(g.files[i].text, -1) {
			name, folders := match[2], g.searched
			if match[1] == `"` {
				folders = append([]string{folder}, folders...)
			} else if filepath.Ext(name) == "" {
				// A file named as a standard header is, such as random, is more likely a program.
				continue
			}
			if path := findFile(name, folders); path != "" {
				if err := g.add(path, readTextFile); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func findFile(name string, folders []string) string {
	for _, folder := range folders {
		if folder != "" && !os.IsPathSeparator(folder[len(folder)-1]) {
			folder += string(filepath.Separator)
		}
		if info, err := os.Stat(folder + name); err == nil && info.Mode().IsRegular() && !filepath.IsAbs(name) {
			return folder + name
		}
	}
	return ""
}

// commonFolder is the deepest that holds every file, with its last separator.
func (g *gatherer) commonFolder() string {
	folder, _ := filepath.Split(g.files[0].absolute)
	for _, file := range g.files {
		for folder != "" && !strings.HasPrefix(file.absolute, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	return folder
}

// fill puts the files in a document, and gives the path of each but the main source by its name there.
func (g *gatherer) fill(doc *document.Document) (paths map[string]string) {
	folder, paths := g.commonFolder(), map[string]string{}
	nameOf := func(file diskFile) string { return filepath.ToSlash(strings.TrimPrefix(file.absolute, folder)) }
	doc.Source = g.files[0].text
	// A lone file compiles whatever its name is.
	if name := nameOf(g.files[0]); len(g.files) > 1 || filepath.Ext(name) == ".cu" && document.ValidateName(name) == nil {
		doc.Name = name
	}
	for _, file := range g.files[1:] {
		doc.Files = append(doc.Files, document.File{Name: nameOf(file), Source: file.text})
		paths[nameOf(file)] = filepath.Clean(file.path)
	}
	return paths
}
