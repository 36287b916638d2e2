package emulate

import (
	"ptxplay/emulate/internal/launch"
	"ptxplay/emulate/internal/machine"
)

// Variable is a constant or global variable, which a Launch can set.
type Variable struct {
	// Type is the declared type or, for an array, that of its elements.
	Name, Type string
	Size       int
	Constant   bool
	// Initialized is set where it starts with anything but zeros.
	Initialized bool
}

// Variables lists those that the module defines.
func (p *Program) Variables() []Variable {
	var all []Variable
	for _, v := range p.lowered.Variables {
		if !launch.CanSet(v) {
			continue
		}
		described := Variable{Name: v.Name, Type: string(v.Type), Size: v.Size, Constant: v.Space == machine.Const}
		for _, datum := range v.Data {
			described.Initialized = described.Initialized || datum.Constant != machine.Constant{}
		}
		all = append(all, described)
	}
	return all
}

// variableBytes is nil for a launch of a program, whose variables stay on its device.
func variableBytes(m *machine.Machine) map[string][]byte {
	if m.HasHost || len(m.Variables) == 0 {
		return nil
	}
	all := map[string][]byte{}
	for _, v := range m.Variables {
		switch address := m.Addresses[v]; {
		case !launch.CanSet(v):
		case v.Space == machine.Const:
			all[v.Name] = m.Constants[address-machine.ConstBase:][:v.Size:v.Size]
		default:
			all[v.Name] = m.RegionBelow(address).Data[:v.Size:v.Size]
		}
	}
	return all
}
