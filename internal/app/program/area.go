package program

import (
	"iter"

	"ptxplay/emulate"
)

// maxRowsChecked bounds the rows of one copy that are held against other work.
const maxRowsChecked = 1 << 12

// box is the bytes in a row, the rows and the slices of a copy or a set.
type box struct {
	width, height, depth uint64
}

func (b box) isEmpty() bool { return b.width == 0 || b.height == 0 || b.depth == 0 }

// bytes is only for a box that has been found to fit.
func (b box) bytes() int { return int(b.width * b.height * b.depth) }

// area is where a box lies: one side of a copy, or what a set fills.
type area struct {
	box
	// pitch and slice are the bytes from one row, and from one slice, to the next.
	address, pitch, slice uint64
	// in is nil for host memory that the runtime did not allocate.
	in           *allocation
	isRegistered bool
}

// kind counts registered memory as pinned.
func (a *area) kind() memoryKind {
	switch {
	case a.in != nil:
		return a.in.kind
	case a.isRegistered:
		return pinnedMemory
	}
	return pageableMemory
}

func (a *area) String() string {
	if a.in == nil {
		return "host"
	}
	return a.in.pointer(a.address)
}

// rows gives the address of each row.
func (a *area) rows() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for row := range a.height * a.depth {
			if !yield(a.row(row)) {
				return
			}
		}
	}
}

func (a *area) row(i uint64) uint64 { return a.address + i/a.height*a.slice + i%a.height*a.pitch }

// stretches lists the rows for the checks, which follow only the runtime's own memory.
func (a *area) stretches(written bool) (all []emulate.Stretch) {
	for row := range a.rows() {
		if a.in == nil || len(all) == maxRowsChecked {
			break
		}
		all = append(all, emulate.Stretch{Address: row, Size: int(a.width), Written: written})
	}
	return all
}

// resolve finds the memory of an area that is not empty, and checks that it fits. role and verb are for messages.
func (r *run) resolve(c *call, a *area, role, verb string) error {
	if a.height > 1 && a.pitch < a.width {
		return fail(invalidPitchValue, "the %s's pitch of %d bytes is less than the width of %d; give both in bytes",
			role, a.pitch, a.width)
	}
	if a.depth > 1 && a.slice/a.height < max(a.pitch, a.width) {
		return fail(invalidValue, "a slice of the %s has no room for %d rows of %d bytes; check its pitch and ysize",
			role, a.height, a.width)
	}
	if float64(a.width)+float64(a.height-1)*float64(a.pitch)+float64(a.depth-1)*float64(a.slice) >= beyondAnyGPU {
		return fail(invalidValue, "its size of %d bytes is negative or beyond any memory; check how it is computed", int64(a.width))
	}
	switch a.in = r.allocationNear(a.address); {
	case a.address == 0:
		return fail(invalidValue, "the %s is a null pointer; allocate it first", role)
	case a.in == nil && r.device.WasAllocated(a.address):
		return fail(invalidValue, "the %s, %#x, was freed or came from malloc in a kernel", role, a.address)
	case a.in == nil:
		a.isRegistered = r.registrationAt(a.address) != nil
		return nil
	case a.in.freedAt != nil:
		freed := *a.in.freedAt
		return fail(invalidValue, "the %s, %s, was freed%s; free it after its last use",
			role, a.in.name, onLine(freed, c.at)).because(freed)
	}
	if err := checkBounds(a.in, a.address, a.row(a.height*a.depth-1)-a.address+a.width, verb); err != nil {
		return err
	}
	if g := a.in.mirrors; g != nil {
		a.address, a.in, a.isRegistered = g.address+a.address-a.in.address, nil, true
	}
	return nil
}

func checkBounds(a *allocation, address, size uint64, verb string) error {
	if a.contains(address) && size <= uint64(a.size)-(address-a.address) {
		return nil
	}
	fix := "check the size, which is in bytes, against the allocation's"
	if element := uint64(a.element.Size()); element > 1 && !a.isVariable && size == uint64(a.size)*element {
		fix = a.sizeAdvice()
	}
	return fail(invalidValue, "it %s %d bytes at %s, but %s has %d bytes; %s",
		verb, size, a.pointer(address), a.name, a.size, fix).because(a.at)
}
