package compile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"ptxplay/compile"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/standin"
)

func TestVersions(t *testing.T) {
	own := compiler.Info()
	c := compile.New(compile.Options{LLVMDir: standin.Folder(t, own.LLC), Concurrency: 1, StartAhead: true})
	defer c.Close()
	with := func(llvm string, doc compile.Document) compile.Document {
		doc.LLVM = llvm
		return doc
	}

	versions := c.Versions()
	if len(versions) != 2 || versions[0].Version != own.Version || versions[1].Version != "19.0.1" {
		t.Fatalf("versions: %+v", versions)
	}
	if old := versions[1]; old.DefaultSM != "sm_80" || len(old.SMs) != 2 || !slices.Equal(old.PTXVersions, []string{"6.0", "7.0"}) || old.Confined != own.Confined {
		t.Errorf("LLVM 19: %+v", old)
	}
	for _, llvm := range []string{"19", "19.1.7"} {
		if result := compileTo(t, c, compile.StatusOK, with(llvm, ir("", rotate))); !strings.Contains(result.PTX, "[r], 19") || result.Target.SM != "sm_80" {
			t.Errorf("LLVM %s gave %+v", llvm, result)
		}
	}

	for want, doc := range map[string]compile.Document{
		"LLVM 19.0.1 has no sm_90; its newest architecture is sm_80":             ir("sm_90", rotate),
		"LLVM 19.0.1 has no PTX 8.0; its newest version is 7.0":                  withPTX("8.0", ir("sm_80", rotate)),
		"LLVM 19.0.1 is installed without clang 19, so it compiles only IR":      cuda("sm_80", ""),
		"LLVM 19.0.1 cannot compile HLSL, which needs LLVM 22":                   {Language: document.HLSL},
		"this is LLVM 19.0.1, which lacks newer syntax, intrinsics and builtins": ir("", "; newer\n"+rotate),
	} {
		list := compileTo(t, c, compile.StatusCompileError, with("19", doc)).Diagnostics
		if last := list[len(list)-1]; last.Message != want || *last.Fix.Patch.LLVM != "22" {
			t.Errorf("got %+v, want %s", list, want)
		}
	}
	sine := ir("", "define float @f(float %a) {\n  %r = call float @llvm.sin.f32(float %a)\n  ret float %r\n}")
	if got := compileTo(t, c, compile.StatusCompileError, with("19", sine)).Diagnostics[0]; !strings.HasSuffix(got.Message, "LLVM 19 cannot link one; choose LLVM 22") {
		t.Errorf("maths: %+v", got)
	}

	absent := compileTo(t, c, compile.StatusOK, with("21", ir("", rotate)))
	if want := "LLVM 21 is not installed here, so LLVM " + own.Version + " was used; its PTX may differ"; absent.Diagnostics[0].Message != want || !strings.Contains(absent.PTX, "shf.l") {
		t.Errorf("an absent version: %+v", absent)
	}
	for _, doc := range []compile.Document{with("../19", ir("", rotate)), with("19", ir("sm_1", rotate))} {
		if _, err := c.Compile(t.Context(), doc); !errors.As(err, new(*compile.RequestError)) {
			t.Errorf("%+v: %v", doc, err)
		}
	}
}
