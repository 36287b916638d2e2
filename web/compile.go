package web

import (
	"net/http"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/governor"
)

func (s *server) compile(r *http.Request, turn *governor.Turn, doc document.Document) (wire.Compiled, error) {
	build, err := s.build(r.Context(), clientName(r), turn.Lease, doc)
	if err != nil {
		return wire.Compiled{}, err
	}
	return wire.FromBuild(build), nil
}
