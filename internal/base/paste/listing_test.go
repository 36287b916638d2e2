package paste_test

import (
	"testing"

	"ptxplay/internal/base/document"
	"ptxplay/internal/base/paste"
)

func TestListingsAndNotebookCellsAreStripped(t *testing.T) {
	const code = "__global__ void k() {\n\n}\n"
	for _, pasted := range []string{
		" 9 __global__ void k() {\n10\n11 }\n",
		"     1\t__global__ void k() {\n\n     2\t}\n",
		"1. __global__ void k() {\n2.\n3. }\n",
		"1 | __global__ void k() {\n2 |\n3 | }\n",
		"%%writefile add.cu\n" + code,
		"\n%%cuda\n" + code,
	} {
		cause := paste.Explain(document.Document{Language: "cuda", Source: pasted}, 1)
		if cause == nil || *cause.Fix.Patch.Source != code {
			t.Errorf("%q gives %+v", pasted, cause)
		}
	}
	for _, other := range []string{"1 * 2\n", "1 * 2;\n5 * 6;\n", "1:\n  br label %2\n2:\n", "int a = 1 %%b;\n"} {
		if cause := paste.Explain(document.Document{Language: "cuda", Source: other}, 1); cause != nil {
			t.Errorf("%q gives %+v", other, cause)
		}
	}
}

func TestADumpKeepsItsFirstModule(t *testing.T) {
	const (
		binary  = "Fatbin elf code:\n================\narch = sm_52\n\n"
		heading = "Fatbin ptx code:\n================\narch = sm_52\ncode version = [8,0]\ncompressed\n\n"
		module  = ".version 8.0\n.target sm_52\n.entry k() { ret; }\n"
	)
	for _, dump := range []string{heading + module, binary + heading + module + binary + heading + ".version 8.1\n"} {
		cause := paste.Explain(document.Document{Language: "ptx", Source: dump}, 1)
		if cause == nil || *cause.Fix.Patch.Source != module {
			t.Errorf("%q gives %+v", dump, cause)
		}
	}
}
