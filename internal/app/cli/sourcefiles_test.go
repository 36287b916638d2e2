package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxplay/internal/base/document"
)

// enterFolder writes files in a new folder, and makes one of its folders the working one.
func enterFolder(t *testing.T, working string, files map[string]string) {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, working))
}

func TestLocalIncludesAreRead(t *testing.T) {
	enterFolder(t, "course/one", map[string]string{
		"course/one/a.cu": "\uFEFF#include \"../common/book.h\"\r\n  # include <local.h>\r\n#include <random>\r\n" +
			"// #include \"unused.h\"\r\n#include \"absent.h\"\r\n#include \"sub\"\r\n",
		"course/common/book.h":    "#include \"book.h\"\n#include \"./pages.inc\"\n#include \"config.h\"\n",
		"course/common/pages.inc": "\xff\xfei\x00n\x00t\x00",
		"course/one/config.h":     "", "course/one/local.h": "", "course/one/unused.h": "", "course/one/random": "", "course/one/sub/x.h": "",
	})
	source := Source{File: "a.cu"}
	doc, err := source.document(Environment{})
	if err = errors.Join(err, doc.Validate()); err != nil {
		t.Fatal(err)
	}
	names := []string{doc.Name}
	for _, file := range doc.Files {
		names = append(names, file.Name)
	}
	if want := []string{"one/a.cu", "common/book.h", "one/local.h", "common/pages.inc", "one/config.h"}; !slices.Equal(names, want) {
		t.Errorf("read %q, want %q", names, want)
	}
	if text, _ := doc.SourceOf("common/pages.inc"); text != "int" {
		t.Errorf("UTF-16 is read as %q", text)
	}
}

func TestMessagesNameTheFileOnDisk(t *testing.T) {
	const kernel = "#include \"../common/put.h\"\n__global__ void k(int *y) { put(y); }\n"
	enterFolder(t, "one", map[string]string{
		"one/a.cu":     kernel,
		"common/put.h": "__device__ __noinline__ void put(int *y) {\n  y[4] = 1;\n}\n",
	})
	for _, file := range []string{"a.cu", "../one/a.cu", "-"} {
		var printed strings.Builder
		command := RunCommand{Source: Source{File: file, Language: "cuda"}, Arg: Arguments{"zeros=4"}}
		err := command.Run(t.Context(), Environment{Stdin: strings.NewReader(kernel), Stdout: &printed, Stderr: &printed})
		if !errors.Is(err, ErrReported) || !strings.HasPrefix(printed.String(), "../common/put.h:2: error: ") {
			t.Errorf("%s: %v, after %q", file, err, &printed)
		}
	}
}

func TestTooManyIncludesAreRefused(t *testing.T) {
	files := map[string]string{"a.cu": `#include "0.h"`}
	for i := range 2 * document.MaxFiles {
		files[fmt.Sprintf("%d.h", i)] = fmt.Sprintf(`#include "%d.h"`, i+1)
	}
	enterFolder(t, ".", files)
	if _, err := (&Source{File: "a.cu"}).build(t.Context(), Environment{}); !errors.Is(err, document.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
