package web

import (
	"errors"
	"net/http"

	"ptxplay/compile"
	"ptxplay/internal/app/wire"
	"ptxplay/internal/base/document"
	"ptxplay/internal/base/governor"
)

func (s *server) assemble(r *http.Request, turn *governor.Turn, doc document.Document) (wire.Assembly, error) {
	build, err := s.build(r.Context(), clientName(r), turn.Lease, doc)
	if err != nil {
		return wire.Assembly{}, err
	}
	ctx, cancel := withGrace(r.Context())
	defer cancel()
	assembly, err := s.bench.For(clientName(r)).Assemble(ctx, build)
	switch {
	case errors.Is(err, compile.ErrNoAssembler):
		return wire.Assembly{}, failure(http.StatusConflict, "%v", err)
	case err != nil:
		return wire.Assembly{}, err
	}
	return wire.FromAssembly(assembly), nil
}
