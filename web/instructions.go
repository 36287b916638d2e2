package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"ptxplay/emulate"
	"ptxplay/internal/app/wire"
)

// maxInstructionName is several times the longest real one.
const maxInstructionName = 512

func describeInstruction(r *http.Request) (wire.Instruction, error) {
	name := chi.URLParam(r, "name")
	if len(name) > maxInstructionName {
		return wire.Instruction{}, failure(http.StatusBadRequest, "an instruction's name has at most %d characters", maxInstructionName)
	}
	description, err := emulate.Describe(name)
	if err != nil {
		return wire.Instruction{}, failure(http.StatusNotFound, "%v", err)
	}
	return wire.FromDescription(name, description), nil
}
