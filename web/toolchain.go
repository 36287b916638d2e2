package web

import (
	"net/http"

	"ptxplay/internal/wire"
)

func (s *server) toolchain(*http.Request) (wire.Toolchain, error) {
	return wire.FromInfo(s.config.Version, s.bench.Info()), nil
}
