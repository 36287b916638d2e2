package web

import (
	"net/http"

	"ptxplay/internal/document"
	"ptxplay/internal/wire"
)

func (s *server) compile(r *http.Request) (wire.Compiled, error) {
	var doc document.Document
	if err := readJSON(r, &doc); err != nil {
		return wire.Compiled{}, err
	}
	build, err := s.bench.Build(r.Context(), doc)
	if err != nil {
		return wire.Compiled{}, err
	}
	return wire.FromBuild(build), nil
}
