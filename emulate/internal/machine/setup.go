package machine

import (
	"fmt"

	"ptxplay/emulate/internal/lanes"
	"ptxplay/internal/number"
	"ptxplay/internal/variable"
)

// Setup is the part of a machine that is fixed at launch.
type Setup struct {
	Program     *Program
	Entry       *Function
	Grid, Block Extent
	Limits      Limits
	// Params is a kernel's parameter space, and Constants the .const space.
	Params, Constants []byte
	// SharedBytes includes DynamicBytes.
	SharedBytes, DynamicBytes int
	Surfaces                  []Surface
	// Variables are those that the entry can reach, in the order of their addresses within each space.
	Variables []*Variable
	Addresses map[*Variable]uint64
	// Source gives variables their names and layouts in messages.
	Source variable.Table
	// ArgumentRegions has the index of each argument's region, or -1.
	ArgumentRegions []int

	arguments [][]byte
	// constants holds, by function, a register for each constant slot.
	constants [][]*lanes.Register
}

// Surface is a grid of texels in a region. Its handle is its index plus one.
type Surface struct {
	Geometry             string
	Width, Height, Depth int
	Type                 number.Type
	Channels             int
	Region               int
}

// RowBytes is the size of a row of texels.
func (s *Surface) RowBytes() int { return s.Width * s.Channels * s.Type.Size() }

// Argument is the bytes of a parameter. With Memory set, they are the address of that memory, or the handle of its Surface.
type Argument struct {
	Bytes   []byte
	Memory  *Region
	Surface *Surface
}

// Launch is a checked request to run.
type Launch struct {
	Entry       *Function
	Grid, Block Extent
	SharedBytes int
	Args        []Argument
	Source      variable.Table
	Limits      Limits
}

// New makes a machine at step zero. One that cannot start has already stopped, and says why.
func New(program *Program, launch Launch, track bool) *Machine {
	m := &Machine{Track: track, Setup: &Setup{
		Program: program, Entry: launch.Entry, Grid: launch.Grid, Block: launch.Block, Limits: launch.Limits,
		DynamicBytes: launch.SharedBytes, Source: launch.Source, Addresses: map[*Variable]uint64{},
		constants: make([][]*lanes.Register, len(program.Functions)),
	}}
	m.placeArguments(launch.Args)
	if directive := m.Entry.clusterDirective(); directive != "" {
		message := fmt.Sprintf("%s has .%s, and clusters of blocks are not emulated", m.Entry.Name, directive)
		m.end(Finding{Kind: Unsupported, Message: message, Line: m.Entry.Line, Count: 1})
		return m
	}
	functions, variables := m.Entry.Reachable()
	m.Variables = variables
	if err := m.placeVariables(functions); err != nil {
		m.end(Finding{Kind: Limit, Message: err.Error(), Line: m.Entry.Line, Count: 1})
		return m
	}
	for _, function := range functions {
		m.constants[function.Index] = m.broadcastConstants(function)
	}
	m.Resident = []*Block{m.startBlock()}
	m.quantum = warpQuantum
	return m
}

// clusterDirective names the directive that asks for clusters, or is empty. Here each block is alone, and in no explicit cluster.
func (f *Function) clusterDirective() string {
	for _, directive := range []string{"reqnctapercluster", "explicitcluster"} {
		if _, has := f.Tuning[directive]; has {
			return directive
		}
	}
	return ""
}

func (m *Machine) placeArguments(args []Argument) {
	for i, arg := range args {
		region := -1
		if arg.Memory != nil {
			region = len(m.Regions)
			m.held += len(arg.Memory.Data)
			arg.Memory.Source = m.pointee(i, arg)
			value := m.addRegion(*arg.Memory).Base
			if arg.Surface != nil {
				arg.Surface.Region = region
				m.Surfaces = append(m.Surfaces, *arg.Surface)
				value = uint64(len(m.Surfaces))
			}
			Store(arg.Bytes, value)
		}
		m.ArgumentRegions = append(m.ArgumentRegions, region)
		m.arguments = append(m.arguments, arg.Bytes)
		if m.Entry.Kernel {
			m.Params = append(m.Params, make([]byte, m.Entry.Params[i].Offset-len(m.Params))...)
			m.Params = append(m.Params, arg.Bytes...)
		}
	}
}

// pointee describes an argument's memory by the parameter's type in the source, or else by the argument's own.
func (s *Setup) pointee(index int, arg Argument) variable.Variable {
	layout := variable.Variable{Dimensions: []int{0}, ElementSize: arg.Memory.Type.Size()}
	if params := s.Source.Params[s.Entry.Name]; index < len(params) && params[index].ElementSize > 0 {
		layout = params[index]
	}
	if shape := arg.Surface; shape != nil {
		layout = variable.Variable{Dimensions: []int{0, shape.Width}, ElementSize: shape.Channels * shape.Type.Size()}
	}
	layout.Name = s.paramName(index)
	return layout
}

func (m *Machine) placeVariables(functions []*Function) error {
	constantBytes, dynamicAlign := 0, 16
	for _, function := range functions {
		m.held += (len(function.Slots) - function.ownSlots()) * registerBytes
	}
	for _, v := range m.Variables {
		switch {
		case v.Dynamic:
			dynamicAlign = max(dynamicAlign, v.Align)
		case v.Space == Shared:
			address := AlignUp(SharedBase+m.SharedBytes, v.Align)
			m.Addresses[v], m.SharedBytes = uint64(address), address+v.Size-SharedBase
		case v.Space == Const:
			address := AlignUp(ConstBase+constantBytes, v.Align)
			m.Addresses[v], constantBytes = uint64(address), address+v.Size-ConstBase
		default:
			m.held += v.Size
		}
	}
	dynamicBase := AlignUp(SharedBase+m.SharedBytes, dynamicAlign)
	if m.DynamicBytes > 0 {
		m.SharedBytes = dynamicBase - SharedBase + m.DynamicBytes
	}
	switch {
	case m.SharedBytes > MaxSharedBytes:
		return fmt.Errorf("a block needs %d bytes of shared memory; the limit is %d", m.SharedBytes, MaxSharedBytes)
	case constantBytes > MaxConstBytes:
		return fmt.Errorf("the launch needs %d bytes of constant memory; the limit is %d", constantBytes, MaxConstBytes)
	case m.Entry.FrameSize > MaxLocalBytes:
		return fmt.Errorf("a thread needs %d bytes of local memory; the limit is %d", m.Entry.FrameSize, MaxLocalBytes)
	case m.held+m.blockBytes() > m.Limits.MemoryBytes:
		return fmt.Errorf("buffers, variables and one block's registers need %d MiB; the memory limit is %d MiB",
			(m.held+m.blockBytes())>>20+1, m.Limits.MemoryBytes>>20)
	}
	m.Constants = make([]byte, constantBytes)
	m.initializeVariables(uint64(dynamicBase))
	return nil
}

func (m *Machine) initializeVariables(dynamicBase uint64) {
	storage := map[*Variable][]byte{}
	for _, v := range m.Variables {
		switch {
		case v.Dynamic:
			m.Addresses[v] = dynamicBase
		case v.Space == Const:
			storage[v] = m.Constants[m.Addresses[v]-ConstBase:]
		case v.Space == Global:
			storage[v] = make([]byte, v.Size)
			m.Addresses[v] = m.addRegion(Region{Name: v.Name, Source: m.ObjectOf(v).Variable, Type: v.Type, Data: storage[v]}).Base
		}
	}
	for v, data := range storage {
		for _, datum := range v.Data {
			Store(data[datum.Offset:][:datum.Size], m.valueOf(&datum.Constant)>>datum.Shift)
		}
	}
}

func (s *Setup) valueOf(c *Constant) uint64 {
	switch {
	case c.Function != nil:
		return s.Program.addressOf(c.Function) + c.Bits
	case c.Variable == nil:
		return c.Bits
	case c.Generic:
		return s.Program.Window(c.Variable.Space) + s.Addresses[c.Variable] + c.Bits
	default:
		return s.Addresses[c.Variable] + c.Bits
	}
}

func (s *Setup) broadcastConstants(function *Function) []*lanes.Register {
	registers := make([]*lanes.Register, len(function.Slots))
	for i, slot := range function.Slots {
		if slot.Constant != nil {
			registers[i] = new(lanes.Register)
			registers[i].Fill(s.valueOf(slot.Constant) & slot.Type.Mask())
		}
	}
	return registers
}
