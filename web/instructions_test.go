package web

import (
	"net/http"
	"testing"

	"ptxplay/internal/app/wire"
)

func TestInstructionsAreExplained(t *testing.T) {
	c := startWithoutLLVM(t, Config{})
	got := call[wire.Instruction](c, "instructions/ld.shared::cta.u32", nil)
	if got.Needs.PTX != "7.8" || len(got.Terms) != 2 || got.Terms[0].Suffix != "shared::cta" {
		t.Errorf("got %+v", got)
	}
	assertRefused(t, c.send("GET", "/api/v1/instructions/ad.u32", nil), http.StatusNotFound, "did you mean add?")
}
