package web

import (
	"net/http"

	"ptxplay/internal/app/wire"
)

func (s *server) toolchain(*http.Request) (wire.Toolchain, error) {
	toolchain := wire.FromInfo(s.config.Version, s.bench.Info())
	toolchain.LLVMs = wire.FromVersions(s.bench.Versions())
	toolchain.PTXAS, _ = s.bench.Assembler()
	toolchain.SourceLimit = int64(s.limits.Source)
	return toolchain, nil
}
