package web

import (
	"errors"
	"net/http"

	"ptxplay/compile"
	"ptxplay/internal/document"
	"ptxplay/internal/governor"
	"ptxplay/internal/wire"
)

func (s *server) assemble(r *http.Request, lease *governor.Lease, doc document.Document) (wire.Assembly, error) {
	build, err := s.build(r.Context(), lease, doc)
	if err != nil {
		return wire.Assembly{}, err
	}
	ctx, cancel := patiently(r.Context())
	defer cancel()
	assembly, err := s.bench.Assemble(ctx, build)
	switch {
	case errors.Is(err, compile.ErrNoAssembler):
		return wire.Assembly{}, failure(http.StatusConflict, "%v", err)
	case err != nil:
		return wire.Assembly{}, err
	}
	return wire.FromAssembly(assembly), nil
}
