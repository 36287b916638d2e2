package web

import (
	"net/http"
	"reflect"
	"slices"
	"testing"

	"ptxplay/internal/app/wire"
)

func TestAToursStopsComeWithTheirSteps(t *testing.T) {
	c := start(t, Config{})
	listed := call[[]wire.TourSummary](c, "tours", nil)[2]
	tour := call[wire.Tour](c, "tours/warps", nil)
	if !reflect.DeepEqual(tour.TourSummary, listed) || len(tour.Stops) != listed.StopCount {
		t.Fatalf("the list has %+v, and the tour is %+v", listed, tour)
	}
	if !slices.Contains(listed.Examples, "warp-reduce") || !slices.Contains(listed.Keywords, "Lanes can vote") {
		t.Errorf("a search has only %+v", listed)
	}
	// The example is PTX that starts with a mov.
	if first := tour.Stops[0]; first.Example != "divergence" || first.Step != 1 || first.Thread.Index != 4 {
		t.Errorf("the first stop is %+v", first)
	}
}

func TestToursThatCannotRunAreRefused(t *testing.T) {
	c := startWithoutLLVM(t, Config{})
	assertRefused(t, c.send("GET", "/api/v1/tours/nowhere", nil), http.StatusNotFound, "no tour of that name")
	assertRefused(t, c.send("GET", "/api/v1/tours/rounding", nil), http.StatusConflict, "LLVM")
}
