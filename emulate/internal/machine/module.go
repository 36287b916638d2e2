package machine

import (
	"bytes"

	"ptxplay/internal/base/variable"
)

// Module is a program whose global and constant variables have their places on a device. It never changes once it is launched.
type Module struct {
	Program *Program
	Source  variable.Table
	// Addresses has each variable's address in its own space.
	Addresses map[*Variable]uint64
	// Backing has the global address of the bytes of each that host code can reach.
	Backing map[*Variable]uint64
	// Constants is the .const space with its initial values.
	Constants []byte
}

// Load gives some of a program's global and constant variables their places and their initial values.
func (d *Device) Load(program *Program, variables []*Variable, source variable.Table) *Module {
	m := &Module{Program: program, Source: source, Addresses: map[*Variable]uint64{}, Backing: map[*Variable]uint64{}}
	for _, v := range variables {
		switch v.Space {
		case Global:
			m.Addresses[v] = m.back(d, v, make([]byte, v.Size))
		case Const:
			address := AlignUp(ConstBase+len(m.Constants), v.Align)
			m.Addresses[v], m.Constants = uint64(address), append(m.Constants, make([]byte, address+v.Size-ConstBase-len(m.Constants))...)
		default:
		}
	}
	for _, v := range variables {
		for _, datum := range v.Data {
			Store(m.bytesOf(d, v)[datum.Offset:][:datum.Size], program.valueOf(&datum.Constant, m.Addresses)>>datum.Shift)
		}
	}
	for _, v := range variables {
		if v.Space == Const && d.HasHost {
			m.back(d, v, bytes.Clone(m.bytesOf(d, v)))
		}
	}
	return m
}

func (m *Module) back(d *Device, v *Variable, data []byte) uint64 {
	m.Backing[v] = d.Add(Region{Name: v.Name, Source: v.declaredIn(m.Source), Type: v.Type, Data: data}).Base
	return m.Backing[v]
}

func (m *Module) bytesOf(d *Device, v *Variable) []byte {
	if address, backed := m.Backing[v]; backed {
		return d.RegionBelow(address).Data
	}
	return m.Constants[m.Addresses[v]-ConstBase:][:v.Size]
}

// constantsOn gives the .const space as host code has left it on a device.
func (m *Module) constantsOn(d *Device) []byte {
	constants := bytes.Clone(m.Constants)
	for v := range m.Backing {
		if v.Space == Const {
			copy(constants[m.Addresses[v]-ConstBase:], m.bytesOf(d, v))
		}
	}
	return constants
}

func (p *Program) valueOf(c *Constant, addresses map[*Variable]uint64) uint64 {
	switch {
	case c.Function != nil:
		return p.addressOf(c.Function) + c.Bits
	case c.Variable == nil:
		return c.Bits
	case c.Generic:
		return p.Window(c.Variable.Space) + addresses[c.Variable] + c.Bits
	default:
		return addresses[c.Variable] + c.Bits
	}
}
