package isa

import (
	"ptxplay/emulate/internal/lanes"
	"ptxplay/emulate/internal/lower"
	"ptxplay/emulate/internal/machine"
)

// transfer is a load or store of consecutive elements, one for each slot.
type transfer struct {
	address lower.Address
	slots   []machine.Slot
	size    int
	mode    machine.Mode
	// A load extends an element, and cuts it to the registers' mask.
	element integer
	mask    uint64
}

// window is memory in which an aligned access needs no further check, and the address at which it starts.
type window struct {
	data  []byte
	start uint64
}

// window is what the first lane's address points into, as the other lanes' nearly always do. It is empty where every
// access must be looked at: under an observer, on the stack, which is each lane's own, and for a write that will fault.
func (t *transfer) window(c *machine.Context) window {
	if c.Observer != nil {
		return window{}
	}
	lane := c.Mask.First()
	address := t.address.At(c, lane)
	space, within, base, data := c.Span(t.address.Space, address, lane)
	if space == machine.Local || space >= machine.Const && t.mode&machine.Writes != 0 {
		return window{}
	}
	return window{data, address - within + base}
}

// touch gives a lane's bytes, or nil after a fault.
func (t *transfer) touch(c *machine.Context, w window, lane int) []byte {
	address, size := t.address.At(c, lane), t.size*len(t.slots)
	if offset := address - w.start; offset < uint64(len(w.data)) && int(offset)+size <= len(w.data) && address&uint64(size-1) == 0 {
		return w.data[offset:][:size]
	}
	return c.Touch(machine.Access{Lane: lane, Space: t.address.Space, Address: address, Size: size, Mode: t.mode, Slots: t.slots})
}

// atOnce tries the commonest transfer: one word for each lane of a whole warp.
func (t *transfer) atOnce(c *machine.Context, w window, move func(values, addresses *lanes.Register, shift uint64, data []byte) bool) bool {
	return c.Mask == lanes.All && t.size == 4 && len(t.slots) == 1 && move(c.Regs[t.slots[0]], c.Regs[t.address.Base], t.address.Offset-w.start, w.data)
}

func (t *transfer) load(c *machine.Context) {
	w := t.window(c)
	if (!t.element.signed || t.mask>>32 == 0) && t.atOnce(c, w, lanes.LoadWords) {
		return
	}
	for rest := c.Mask; rest != 0; rest &= rest - 1 {
		lane := rest.First()
		data := t.touch(c, w, lane)
		if data == nil {
			return
		}
		for i, slot := range t.slots {
			c.Regs[slot][lane] = t.element.extend(machine.Load(data[i*t.size:][:t.size])) & t.mask
		}
	}
}

func (t *transfer) store(c *machine.Context) {
	w := t.window(c)
	c.Changed()
	if t.atOnce(c, w, lanes.StoreWords) {
		return
	}
	for rest := c.Mask; rest != 0; rest &= rest - 1 {
		lane := rest.First()
		data := t.touch(c, w, lane)
		if data == nil {
			return
		}
		for i, slot := range t.slots {
			machine.Store(data[i*t.size:][:t.size], c.Regs[slot][lane])
		}
	}
}

// storeWithGaps leaves the elements that are _ untouched.
func (t *transfer) storeWithGaps(c *machine.Context, lane int) {
	access := machine.Access{Lane: lane, Space: t.address.Space, Address: t.address.At(c, lane), Size: t.size * len(t.slots), Mode: t.mode}
	if access.Address%uint64(access.Size) != 0 {
		// This stops the run.
		c.Touch(access)
		return
	}
	c.Changed()
	for i, slot := range t.slots {
		if slot == machine.NoSlot {
			continue
		}
		element := access
		element.Address, element.Size, element.Slots = access.Address+uint64(i*t.size), t.size, t.slots[i:i+1]
		machine.Store(c.Touch(element), c.Regs[slot][lane])
	}
}
