package web

import (
	"context"
	"net/http"
	"time"

	"ptxplay/emulate"
	"ptxplay/internal/wire"
)

// runTimeout bounds the emulator's part of one request, or of one move in a debug session.
const runTimeout = 8 * time.Second

func (s *server) run(r *http.Request) (wire.Result, error) {
	var request wire.RunRequest
	if err := readJSON(r, &request); err != nil {
		return wire.Result{}, err
	}
	build, err := s.bench.Build(r.Context(), request.Document)
	if err != nil {
		return wire.Result{}, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), runTimeout)
	defer cancel()
	outcome, err := build.Run(ctx, request.Launch, emulate.Options{Checks: request.Checks})
	if err != nil {
		return wire.Result{}, err
	}
	return wire.FromOutcome(outcome), nil
}
