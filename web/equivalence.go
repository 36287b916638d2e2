package web

import (
	"net/http"

	"ptxplay/internal/equivalence"
	"ptxplay/internal/governor"
	"ptxplay/internal/wire"
)

func (s *server) checkEquivalence(r *http.Request, lease *governor.Lease, request wire.EquivalenceRequest) (wire.Equivalence, error) {
	sides, err := equivalence.Sides(r.Context(), s.bench, request.Document)
	if err == nil {
		err = lease.Grow(sides[0].Build.Bytes() + sides[1].Build.Bytes())
	}
	if err != nil {
		return wire.Equivalence{}, err
	}
	report, err := equivalence.Check(r.Context(), sides, equivalence.Options{Seed: uint64(request.Seed)})
	if err != nil {
		return wire.Equivalence{}, err
	}
	return wire.FromReport(report), nil
}
