package web

import (
	"net/http"

	"ptxplay/internal/app/wire"
)

func (s *server) listNames(r *http.Request) ([]wire.Name, error) {
	names, err := s.bench.Names(r.Context(), r.URL.Query().Get("llvm"))
	return wire.FromNames(names), err
}
