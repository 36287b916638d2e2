package paste

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxplay/internal/base/document"
)

const (
	helper = "__device__ int twice(int x) { return 2 * x; }\n"
	kernel = "__global__ void k(int *p) { *p = twice(*p); }\n"
	inIR   = "define void @f() {\n  ret void\n}\n"
)

func TestEveryBlockOfCodeIsKept(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"First:\n```cuda\n" + helper + "```\nThen:\n```c++ title=k.cu\n" + kernel + "```\n", helper + "\n" + kernel},
		{"- One:\n  ~~~\n  " + helper + "  ~~~\n- Two:\n> ````\n> " + kernel, helper + "\n" + kernel},
		{"```\n#define N 4\n```\n```\n" + kernel + "```\nIt prints\n```\nsum: 42\n```", "#define N 4\n\n" + kernel + "\n// sum: 42\n"},
		{"```sh\nnvcc k.cu; ./a.out\n```\n```\n" + kernel + "```\n```ptx\n.entry k()\n{ }\n```",
			"// nvcc k.cu; ./a.out\n\n" + kernel + "\n// .entry k()\n// { }\n"},
		{"```console\n$ llc f.ll\n```\n```llvm\n" + inIR + "```", "; $ llc f.ll\n\n" + inIR},
		{"```rust\n" + kernel + "```", kernel},
		{`a = """` + helper + `"""` + "\n'''Runs it.'''\n" + `b = r"""` + kernel + `"""`, helper + "\n" + kernel},
	} {
		cause := Explain(document.Document{Language: document.CUDA, Source: c.source}, 1)
		if cause == nil || *cause.Fix.Patch.Source != c.want {
			t.Errorf("%s\ngives %+v, want\n%s", c.source, cause, c.want)
		}
	}
}

func TestNoFencedLineIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var source strings.Builder
		var lines []string
		for range rapid.IntRange(1, 5).Draw(t, "blocks") {
			fence := rapid.SampledFrom([]string{"```", "````", "~~~"}).Draw(t, "fence")
			tag := rapid.SampledFrom([]string{"", "cuda", "llvm", "bash", " cpp"}).Draw(t, "tag")
			text := rapid.SampledFrom([]string{helper, kernel, inIR, "42\n", "ret;\n"}).Draw(t, "text")
			source.WriteString("Some words.\n" + fence + tag + "\n" + text + fence + "\n")
			lines = slices.AppendSeq(lines, strings.Lines(text))
		}
		rest := *Explain(document.Document{Language: document.LLVM, Source: source.String()}, 1).Fix.Patch.Source
		for _, line := range lines {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Fatalf("%q is lost from\n%s", line, &source)
			}
		}
	})
}
