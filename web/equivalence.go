package web

import (
	"context"
	"net/http"

	"ptxplay/internal/equivalence"
	"ptxplay/internal/wire"
)

func (s *server) checkEquivalence(r *http.Request) (wire.Equivalence, error) {
	var request wire.EquivalenceRequest
	if err := readJSON(r, &request); err != nil {
		return wire.Equivalence{}, err
	}
	sides, err := equivalence.Sides(r.Context(), s.bench, request.Document)
	if err != nil {
		return wire.Equivalence{}, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), runTimeout)
	defer cancel()
	report, err := equivalence.Check(ctx, sides, equivalence.Options{Seed: uint64(request.Seed)})
	if err != nil {
		return wire.Equivalence{}, err
	}
	return wire.FromReport(report), nil
}
