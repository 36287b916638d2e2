package isa

import (
	"fmt"

	"ptxplay/emulate/internal/machine"
	"ptxplay/emulate/internal/printf"
)

// builtins are the functions that the driver supplies, by name, with the number of their parameters.
var builtins = map[string]struct {
	params int
	run    machine.Builtin
}{
	"vprintf":      {2, printFormatted},
	"__assertfail": {5, failAssertion},
	"malloc":       {1, func(c *machine.Context, lane int, args []uint64) uint64 { return c.Allocate(lane, args[0]) }},
	"free": {1, func(c *machine.Context, lane int, args []uint64) uint64 {
		c.Free(lane, args[0])
		return 0
	}},
}

// Builtin implements lower.InstructionSet.
func (*Set) Builtin(declared *machine.Function) machine.Builtin {
	if builtin := builtins[declared.Name]; builtin.params == len(declared.Params) {
		return builtin.run
	}
	return nil
}

// callerMemory reads a library call's arguments through generic addresses.
type callerMemory struct {
	*machine.Context
	lane int
	// next is the address of the next variadic argument, and taken their number so far.
	next, taken uint64
}

func (m *callerMemory) load(address uint64, size int) uint64 {
	return machine.Load(m.Touch(machine.Access{Lane: m.lane, Address: address, Size: size, Mode: machine.Reads}))
}

// Next implements printf.Arguments.
func (m *callerMemory) Next(size int) uint64 {
	address := machine.AlignUp(m.next, uint64(size))
	m.next, m.taken = address+uint64(size), m.taken+1
	return m.load(address, size)
}

// Text implements printf.Arguments.
func (m *callerMemory) Text(address uint64, most int) string {
	var text []byte
	for len(text) < most {
		character := byte(m.load(address+uint64(len(text)), 1))
		if character == 0 {
			break
		}
		text = append(text, character)
	}
	return string(text)
}

// printFormatted gives the number of arguments, as CUDA's printf does, and -1 for a null format.
func printFormatted(c *machine.Context, lane int, args []uint64) uint64 {
	if args[0] == 0 {
		return 1<<64 - 1
	}
	memory, most := &callerMemory{Context: c, lane: lane, next: args[1]}, c.Limits.OutputBytes+1
	if text := printf.Format(memory.Text(args[0], most), memory, c.Program.AddressBits/8, most); !c.Ended {
		c.Print(lane, []byte(text))
	}
	return memory.taken
}

func failAssertion(c *machine.Context, lane int, args []uint64) uint64 {
	const longestQuote = 400
	memory := &callerMemory{Context: c, lane: lane}
	condition, file, function := memory.Text(args[0], longestQuote), "", "its function"
	if args[1] != 0 {
		file = memory.Text(args[1], longestQuote)
	}
	if args[3] != 0 {
		function = memory.Text(args[3], longestQuote)
	}
	block, thread := c.Grid.Coordinates(c.Block.Index), c.Setup.Block.Coordinates(c.Thread(lane).Index)
	c.Assertion = fmt.Sprintf("%s:%d: %s: block: [%d,%d,%d], thread: [%d,%d,%d] Assertion `%s` failed.\n",
		file, uint32(args[2]), function, block[0], block[1], block[2], thread[0], thread[1], thread[2], condition)
	c.Stop(machine.Trap, lane, "fails the assertion `%s` on line %d, in %s", condition, uint32(args[2]), function)
	return 0
}
