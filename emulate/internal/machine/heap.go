package machine

import (
	"slices"

	"ptxplay/internal/variable"
)

const (
	// heapBytes is CUDA's default size of the heap.
	heapBytes = 8 << 20
	// regionBytes is what a block from malloc counts against the memory limit besides its bytes.
	regionBytes = 192
	// minFreedToSweep keeps the list of a small heap as it is.
	minFreedToSweep = 64
)

// Allocate is the device's malloc. It gives 0 when the heap is full. No address is given twice, so a use after free faults.
func (c *Context) Allocate(lane int, size uint64) uint64 {
	if size > uint64(heapBytes-c.heap) {
		return 0
	}
	if c.Program.AddressMask()-c.top < 2*c.Program.regionGap()+size {
		c.Stop(Limit, lane, "calls malloc more often than %d-bit addresses allow here; use .address_size 64", c.Program.AddressBits)
		return 0
	}
	if !c.reserve(lane, regionBytes) {
		return 0
	}
	const name = "a block from malloc"
	c.heap += int(size)
	region := c.addRegion(Region{Name: name, Source: variable.Variable{Name: name}, Type: "b8", Data: make([]byte, size), Heap: true})
	if c.heapStart == 0 {
		c.heapStart = region.Base
	}
	return region.Base
}

// Free is the device's free.
func (c *Context) Free(lane int, address uint64) {
	switch region := c.RegionBelow(address); {
	case address == 0:
	case region == nil || !region.Heap || region.Freed || region.Base != address:
		c.Stop(OutOfBounds, lane, "frees address %#x, which is not a live block from malloc", address)
	default:
		if c.Observer != nil {
			c.Observer.Free(c, region)
		}
		c.heap -= len(region.Data)
		region.Data, region.Freed = nil, true
		c.freed++
		c.sweepFreed()
	}
}

// sweepFreed drops freed blocks once they are half the list. They follow the launch's own regions, which keep their indexes.
func (m *Machine) sweepFreed() {
	if m.freed >= minFreedToSweep && 2*m.freed > len(m.Regions) {
		m.Regions = slices.DeleteFunc(m.Regions, func(r Region) bool { return r.Freed })
		m.held -= m.freed * regionBytes
		m.freed = 0
	}
}

// wasAllocated reports whether an address lies among those that malloc has given out.
func (m *Machine) wasAllocated(address uint64) bool {
	return m.heapStart != 0 && address >= m.heapStart && address <= m.top
}
