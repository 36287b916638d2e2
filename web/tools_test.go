package web

import (
	"compress/gzip"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"ptxplay/compile"
	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/standin"
	"ptxplay/static"
)

func TestSecondLLVMAndAssembler(t *testing.T) {
	installed := compile.New(compile.Options{})
	installed.Close()
	own := installed.Info()
	folder := standin.Folder(t, own.LLC, own.Opt, own.Clang)
	c := start(t, Config{LLVMDir: folder, PTXAS: folder})

	toolchain := call[wire.Toolchain](c, "toolchain", nil)
	if len(toolchain.LLVMs) != 2 || toolchain.LLVMs[1].ID != "19" || toolchain.LLVMs[1].SMs[0].Name != "sm_70" || toolchain.PTXAS != "13.0.1" || toolchain.SourceLimit != 1<<20 {
		t.Errorf("toolchain: %+v", toolchain)
	}

	compared := document.Document{
		Language: document.LLVM, Source: "define i32 @f(i32 %a) {\n  ret i32 22\n}", Target: document.Target{SM: "sm_80"}, Compare: &document.Variant{LLVM: "19"},
	}
	if got := call[wire.Compiled](c, "compile", compared.Second()); got.LLVM != "19.0.1" {
		t.Errorf("compiled by %q", got.LLVM)
	}
	if got := c.send("POST", "/api/v1/equivalence", compared).body; !strings.Contains(got, `"differs"`) || !strings.Contains(got, `"label":"LLVM 19.0.1"`) {
		t.Errorf("comparing versions: %s", got)
	}
	compared.Compare.LLVM = "21"
	assertRefused(t, c.send("POST", "/api/v1/equivalence", compared), 400, "any version that is not installed")

	cuda := document.Document{Language: document.CUDA, Source: "__device__ int f(int x) {\n  return x;\n}"}
	if got := call[wire.Assembly](c, "ptxas", cuda); got.Status != "ok" || !slices.Equal(got.Functions, []wire.Usage{{Name: "_Z1fi", SourceName: "f", Stack: 64}}) {
		t.Errorf("ptxas: %+v", got)
	}
	cuda.Source = strings.Replace(cuda.Source, "  return", "  asm(\"bogus;\");\n  return", 1)
	before, _, _ := strings.Cut(call[wire.Compiled](c, "compile", cuda).PTX, "bogus")
	if got := call[wire.Assembly](c, "ptxas", cuda); got.Status != "compile-error" || got.Diagnostics[0].Line != 2 || got.Diagnostics[0].PTXLine != strings.Count(before, "\n")+1 {
		t.Errorf("ptxas: %+v", got)
	}
	cuda.Source = "int"
	assertRefused(t, c.send("POST", "/api/v1/ptxas", cuda), 400, "no PTX to assemble")

	if names := call[[]wire.Name](c, "names", nil); !slices.Contains(names, wire.Name{Name: "__nvvm_add_rz_f", Type: "float (float, float)"}) ||
		!slices.ContainsFunc(names, func(n wire.Name) bool { return n.Proposal }) {
		t.Errorf("%d names", len(names))
	}
}

func TestWithoutAssembler(t *testing.T) {
	c := startWithoutLLVM(t, Config{PTXAS: t.TempDir()})
	assertRefused(t, c.send("POST", "/api/v1/ptxas", ptxDocument("")), 409, "ptxas was not found")
}

func TestAssetsAreCompressedAsAsked(t *testing.T) {
	c := startWithoutLLVM(t, Config{})
	names, _ := fs.Glob(static.FS, "app-*.js")
	want, _ := fs.ReadFile(static.FS, names[0])
	for accepted, encoding := range map[string]string{"gzip, br": "br", "br;q=0.5": "br", "br;q=0, gzip": "gzip", "identity": ""} {
		got := c.send("GET", "/static/"+names[0], nil, "Accept-Encoding", accepted)
		var body io.Reader = strings.NewReader(got.body)
		switch got.header.Get("Content-Encoding") {
		case "br":
			body = brotli.NewReader(body)
		case "gzip":
			body, _ = gzip.NewReader(body)
		}
		text, err := io.ReadAll(body)
		if err != nil || !slices.Equal(text, want) || got.header.Get("Content-Encoding") != encoding || !strings.Contains(got.header.Get("Content-Type"), "javascript") {
			t.Errorf("%s: %v, %v", accepted, err, got.header)
		}
	}
}
