package wire

import (
	"ptxplay/emulate"
	"ptxplay/internal/base/document"
)

// Instruction answers GET /api/v1/instructions/NAME.
type Instruction struct {
	Name     string          `json:"name"`
	Summary  string          `json:"summary"`
	Caveat   string          `json:"caveat,omitempty"`
	Fidelity string          `json:"fidelity"`
	Needs    document.Target `json:"needs"`
	Terms    []Term          `json:"terms"`
}

// Term is a suffix and its meaning.
type Term struct {
	Suffix  string `json:"suffix"`
	Meaning string `json:"meaning"`
}

// FromDescription converts an instruction's description.
func FromDescription(name string, d emulate.Description) Instruction {
	return Instruction{
		Name: name, Summary: d.Summary, Caveat: d.Caveat, Fidelity: d.Fidelity, Needs: document.Target{SM: d.SM, PTX: d.PTX},
		Terms: each(d.Terms, func(t emulate.Term) Term { return Term(t) }),
	}
}
