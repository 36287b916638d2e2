package web

import (
	"net/http"
	"testing"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
)

func TestEquivalence(t *testing.T) {
	c := startWithoutLLVM(t, Config{})
	doc := ptxDocument(`.func (.reg .u32 %r) logical(.reg .u32 %x) { shr.u32 %r, %x, 1; ret; }
.func (.reg .u32 %r) arithmetic(.reg .u32 %x) { shr.s32 %r, %x, 1; ret; }`)
	doc.Launch.Entry = "logical"
	assertRefused(t, c.send(http.MethodPost, "/api/v1/equivalence", doc), http.StatusBadRequest, "both sides are the same")

	doc.Compare = &document.Variant{Entry: "arithmetic"}
	report := call[wire.Equivalence](c, "equivalence", doc)
	if report.Verdict != "differs" || report.Example == nil {
		t.Fatalf("got %+v", report)
	}
	for i, want := range []string{"0x7fffffff", "0xffffffff"} {
		doc.Launch = report.Example.Runs[i].Launch
		if got := call[wire.Result](c, "run", doc).Return; got.Hex != want {
			t.Errorf("side %d of the example returns %s, want %s", i, got.Hex, want)
		}
	}
}
