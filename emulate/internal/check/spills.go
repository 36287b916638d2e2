package check

import (
	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/machine"
)

// Unoptimised code keeps its pointers on the stack, and all code passes them to functions through it.

// maxSpilled bounds the pointers that are followed on the stacks of one warp.
const maxSpilled = 64 * lanes.Count

type stackCell struct {
	lane    int
	address uint64
}

// spilledPointer holds only while the cell has these bits.
type spilledPointer struct {
	of   *[lanes.Count]*machine.Object
	bits uint64
}

func (s *warpState) spill(cell stackCell, pointer spilledPointer) {
	switch {
	case pointer.of == nil || len(s.spilled) == maxSpilled:
		delete(s.spilled, cell)
	case s.spilled == nil:
		s.spilled = map[stackCell]spilledPointer{cell: pointer}
	default:
		s.spilled[cell] = pointer
	}
}

func pointerIn(frame *machine.Frame, slot machine.Slot, lane int) spilledPointer {
	if known := registersOf(frame).targets[slot]; known.mask.Has(lane) {
		return spilledPointer{known.of, frame.Regs[slot][lane]}
	}
	return spilledPointer{}
}

func (p *pointers) throughStack(c *machine.Context, access *machine.Access) {
	state, size := warpStateOf(c.Warp), access.Size/len(access.Slots)
	for i, slot := range access.Slots {
		cell := stackCell{access.Lane, access.Address + uint64(i*size)}
		if access.Mode&machine.Writes != 0 {
			state.spill(cell, pointerIn(c.Frame, slot, access.Lane))
			continue
		}
		if spilled := state.spilled[cell]; spilled.of != nil && spilled.bits == machine.Load(access.Data[i*size:][:size]) {
			if p.loaded[slot] == nil {
				p.loaded[slot] = &targets{}
			}
			p.loaded[slot].set(lanes.Only(access.Lane), targets{lanes.All, spilled.of})
		}
	}
}

// pass follows the pointers in an argument or a result.
func (p *pointers) pass(c *machine.Context, lane int, from, to machine.Location) {
	state := warpStateOf(c.Warp)
	for _, slot := range to.Place.Slots {
		registersOf(to.Frame).targets[slot].mask &^= lanes.Only(lane)
	}
	for offset := uint64(0); offset < uint64(to.Place.Size); offset += wordBytes {
		var pointer spilledPointer
		switch {
		case from.Place == nil:
		case from.Place.Slots == nil:
			pointer = state.spilled[stackCell{lane, from.Address(lane) + offset}]
		case offset == 0:
			pointer = pointerIn(from.Frame, from.Place.Slots[0], lane)
		}
		if to.Place.Slots == nil {
			state.spill(stackCell{lane, to.Address(lane) + offset}, pointer)
		} else if slot := to.Place.Slots[0]; pointer.of != nil && pointer.bits == to.Frame.Regs[slot][lane] {
			registersOf(to.Frame).targets[slot].set(lanes.Only(lane), targets{lanes.All, pointer.of})
		}
	}
}
