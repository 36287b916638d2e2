package document_test

import (
	"strings"
	"testing"

	"ptxplay/internal/base/document"
)

func TestAFileNameCannotLeaveItsFolder(t *testing.T) {
	for name, want := range map[string]string{
		"lib/say.h": "", "my kernels.cuh": "", "größe.h": "",
		"../up.h": "inside", "/etc/passwd": "inside", "a/../../b": "inside", "": "inside", ".": "inside", "a//b": "inside",
		`..\up.h`: "must not", "-o": "must not", "@options": "must not", "a\nb": "must not", `a"b`: "must not",
		"main.cu": "two files", "main.cu/a.h": "both a file and the folder", strings.Repeat("a", 201): "longer",
	} {
		err := document.Document{Language: document.CUDA, Files: []document.File{{Name: name}}}.Validate()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", name, err, want)
		}
	}
}
