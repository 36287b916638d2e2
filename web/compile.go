package web

import (
	"net/http"

	"ptxplay/internal/document"
	"ptxplay/internal/governor"
	"ptxplay/internal/wire"
)

func (s *server) compile(r *http.Request, lease *governor.Lease, doc document.Document) (wire.Compiled, error) {
	build, err := s.build(r.Context(), lease, doc)
	if err != nil {
		return wire.Compiled{}, err
	}
	return wire.FromBuild(build), nil
}
