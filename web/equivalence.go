package web

import (
	"context"
	"net/http"

	"ptxplay/internal/app/equivalence"
	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/governor"
)

func (s *server) checkEquivalence(r *http.Request, turn *governor.Turn, request wire.EquivalenceRequest) (wire.Equivalence, error) {
	sides, err := equivalence.Sides(r.Context(), s.bench.For(clientName(r)), request.Document)
	if err == nil {
		err = turn.Grow(sides[0].Build.Bytes() + sides[1].Build.Bytes())
	}
	if err != nil {
		return wire.Equivalence{}, err
	}
	// What is left of nvcc's time is not for the check.
	ctx, cancel := context.WithTimeout(r.Context(), s.limits.Time)
	defer cancel()
	report, err := equivalence.Check(ctx, sides, equivalence.Options{Seed: uint64(request.Seed), Turn: turn})
	if err != nil {
		return wire.Equivalence{}, err
	}
	return wire.FromReport(report), nil
}
