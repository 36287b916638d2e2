package isa

import "ptxplay/emulate/internal/machine"

// Builtin implements lower.InstructionSet.
func (*Set) Builtin(*machine.Function) machine.Builtin { return nil }
