package web

import (
	"net/http"

	"ptxplay/internal/wire"
)

func (s *server) listExamples(*http.Request) ([]wire.Example, error) {
	return s.examples, nil
}
