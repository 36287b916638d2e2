package program

import (
	"bytes"
	"slices"
)

// maxRegistrations keeps the search of them short.
const maxRegistrations = 1024

// registration is ordinary host memory that the program has pinned. Its pages cannot be shared, so kernels work on a mirror
// at another address, which is brought up to date around each launch.
type registration struct {
	name          string
	address, size uint64
	flags         uint32
	// mirror is nil until the program asks for the device's pointer.
	mirror *allocation
}

func (r *run) registrationAt(address uint64) *registration {
	if i := slices.IndexFunc(r.registered, func(g *registration) bool { return address-g.address < g.size }); i >= 0 {
		return r.registered[i]
	}
	return nil
}

func (r *run) registerMemory(c *call) error {
	g := &registration{name: r.sources.declarationAt(c).name, address: c.Args[0], size: c.Args[1], flags: uint32(c.Args[2])}
	overlaps := func(other *registration) bool {
		return g.address-other.address < other.size || other.address-g.address < g.size
	}
	isMapped := func(address uint64) bool { return r.readHost(address, make([]byte, 1)) == nil }
	switch a := r.allocationAt(g.address); {
	case a != nil:
		return fail(invalidValue, "%s is %s memory already; only ordinary host memory needs registering", a.name, a.kind)
	case g.size == 0 || g.size >= beyondAnyGPU || !isMapped(g.address) || !isMapped(g.address+g.size-1):
		return fail(invalidValue, "host code does not have %d bytes at %#x", g.size, g.address)
	case slices.ContainsFunc(r.registered, overlaps):
		return fail(hostMemoryRegistered, "some of that memory is registered already; unregister it first")
	case len(r.registered) == maxRegistrations:
		return pastLimit("allocations", "the program has registered more than %d pieces of memory", maxRegistrations)
	}
	r.registered = append(r.registered, g)
	return nil
}

func (r *run) unregisterMemory(c *call) error {
	g := r.registrationAt(c.Args[0])
	if g == nil || g.address != c.Args[0] {
		return fail(hostMemoryNotRegistered, "%s is not a pointer that cudaHostRegister was given", r.pointerText(c.Args[0]))
	}
	r.registered = slices.DeleteFunc(r.registered, func(other *registration) bool { return other == g })
	if err := r.wait(r.order.all); err != nil || g.mirror == nil {
		return err
	}
	r.release(c, g.mirror)
	return nil
}

func (r *run) mirrorOf(g *registration) (*allocation, error) {
	if g.mirror == nil {
		mirror := &allocation{declaration: declaration{name: g.name}, kind: pinnedMemory, size: int(g.size), mirrors: g}
		if err := r.place(mirror); err != nil {
			return nil, err
		}
		g.mirror = mirror
	}
	return g.mirror, nil
}

func (r *run) notPinned(address uint64) error {
	return fail(invalidValue, "%s is not pinned; allocate it with cudaHostAlloc, or pass it to cudaHostRegister", r.pointerText(address))
}

func (r *run) devicePointer(c *call) error {
	address := c.Args[1]
	if g := r.registrationAt(address); g != nil {
		mirror, err := r.mirrorOf(g)
		if err != nil {
			return err
		}
		return r.put(c.Args[0], mirror.address+address-g.address)
	}
	if a := r.allocationAt(address); a == nil || !a.isShared() {
		return r.notPinned(address)
	}
	return r.put(c.Args[0], address)
}

func (r *run) hostFlags(c *call) error {
	if g := r.registrationAt(c.Args[1]); g != nil {
		return r.put(c.Args[0], g.flags)
	}
	if a := r.allocationAt(c.Args[1]); a != nil && a.kind == pinnedMemory {
		return r.put(c.Args[0], a.flags)
	}
	return r.notPinned(c.Args[1])
}

// fillMirrors comes before a launch.
func (r *run) fillMirrors() error {
	for _, g := range r.registered {
		if g.mirror == nil {
			continue
		}
		data, _ := r.device.Write(g.mirror.address, g.mirror.size)
		if err := r.readHost(g.address, data); err != nil {
			return err
		}
	}
	return nil
}

// emptyMirrors comes after a launch. It leaves alone what has not changed, which may be read-only.
func (r *run) emptyMirrors() error {
	for _, g := range r.registered {
		if g.mirror == nil {
			continue
		}
		data, _ := r.device.Read(g.mirror.address, g.mirror.size)
		old := make([]byte, len(data))
		if r.readHost(g.address, old) == nil && bytes.Equal(old, data) {
			continue
		}
		if err := r.writeHost(g.address, data); err != nil {
			return err
		}
	}
	return nil
}
