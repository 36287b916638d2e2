package web

import (
	"context"
	"net/http"

	"ptxplay/emulate"
	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/governor"
)

func (s *server) run(r *http.Request, turn *governor.Turn, request wire.RunRequest) (wire.Result, error) {
	build, err := s.build(r.Context(), clientName(r), turn.Lease, request.Document)
	if err != nil {
		return wire.Result{}, err
	}
	// What is left of nvcc's time is not for the run.
	ctx, cancel := context.WithTimeout(r.Context(), s.limits.Time)
	defer cancel()
	outcome, err := build.Run(ctx, request.Launch, emulate.Options{Checks: request.Checks, Turn: turn})
	if err != nil {
		return wire.Result{}, err
	}
	return wire.FromOutcome(outcome), nil
}
