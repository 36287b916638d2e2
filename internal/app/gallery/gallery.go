// Package gallery reads the embedded examples and tours.
package gallery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"ptxplay/examples"
	"ptxplay/internal/app/workbench"
	"ptxplay/internal/base/document"
)

// Example is a document with a lesson. examples/README.md describes the fields.
type Example struct {
	ID          string `json:"-"`
	Title       string `json:"title"`
	Category    string `json:"category"`
	Description string `json:"description"`
	Order       int    `json:"order"`
	// Keywords are what people search for that the other fields do not say.
	Keywords []string `json:"keywords"`
	document.Document
	Expect Expectation `json:"expect"`
}

// Expectation is what a test holds an example to.
type Expectation struct {
	Instructions         []string         `json:"instructions"`
	ComparedInstructions []string         `json:"comparedInstructions"`
	Status               workbench.Status `json:"status"`
	Return               string           `json:"return"`
	// Buffers holds values with spaces between them, by the argument's index.
	Buffers  map[int]string `json:"buffers"`
	Stdout   string         `json:"stdout"`
	Findings []Finding      `json:"findings"`
	Sectors  []int          `json:"sectors"`
	Ways     []int          `json:"ways"`
	Because  string         `json:"because"`
}

// Finding is a kind of finding, on a line of the source.
type Finding struct {
	Kind string `json:"kind"`
	Line int    `json:"line"`
}

// Load gives every example, in the order to show them.
func Load() ([]Example, error) {
	folders, err := examples.FS.ReadDir(".")
	if err != nil {
		return nil, err
	}
	folders = slices.DeleteFunc(folders, func(folder fs.DirEntry) bool { return folder.Name() == toursFolder })
	all := make([]Example, len(folders))
	for i, folder := range folders {
		if all[i], err = read(folder.Name()); err != nil {
			return nil, fmt.Errorf("example %s: %w", folder.Name(), err)
		}
	}
	slices.SortStableFunc(all, func(a, b Example) int { return cmp.Compare(a.Order, b.Order) })
	return all, nil
}

func read(id string) (Example, error) {
	example := Example{ID: id}
	if err := decode(path.Join(id, "example.json"), &example); err != nil {
		return Example{}, err
	}
	names, err := fs.Glob(examples.FS, path.Join(id, "source.*"))
	if err != nil || len(names) != 1 {
		return Example{}, errors.New("it needs exactly one of source.ll, source.cu, source.hlsl and source.ptx")
	}
	source, err := examples.FS.ReadFile(names[0])
	if err != nil {
		return Example{}, err
	}
	example.Source = string(source)
	example.Language, _ = document.LanguageOfFile(names[0])
	return example, example.Validate()
}

func decode(name string, into any) error {
	data, err := examples.FS.ReadFile(name)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
