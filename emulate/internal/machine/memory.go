package machine

import (
	"encoding/binary"
	"fmt"
	"sort"

	"ptxplay/internal/number"
)

// Region is one allocation in global memory.
type Region struct {
	// Name is how messages refer to it.
	Name  string
	Type  number.Type
	Base  uint64
	Data  []byte
	Heap  bool
	Freed bool
}

// Mode says what an access does and how it is ordered.
type Mode uint8

// The parts of a mode.
const (
	Reads Mode = 1 << iota
	Writes
	// Atomic accesses do not race with each other.
	Atomic
	Volatile
	// Releases orders the thread's earlier accesses before whoever next reads this location atomically.
	Releases
	// Replaces marks an update whose new value does not depend on the old.
	Replaces
	// Peeks marks an atomic read that orders nothing.
	Peeks
)

func (m Mode) String() string {
	switch m & (Reads | Writes) {
	case Reads:
		return "reads"
	case Writes:
		return "writes"
	default:
		return "updates"
	}
}

// Access is one lane's use of memory.
type Access struct {
	Lane    int
	Space   Space
	Address uint64
	Size    int
	Mode    Mode
	// Slots are the registers that the bytes come from or go to, in equal parts.
	Slots []Slot
	// Op is the instruction responsible, if that is not the running one.
	Op *Op
	// Data is the memory itself, which an observer sees before a write.
	Data []byte
}

// Span finds the stretch of memory that an address lies in or after. The space that it returns is never Generic.
func (c *Context) Span(space Space, address uint64, lane int) (resolved Space, within, base uint64, data []byte) {
	// On a GPU, constants and kernel parameters lie inside global memory, and nvcc relies on that.
	if window, inside := c.Program.Resolve(address); space == Generic || space == Global && window >= Const {
		space, address = window, inside
	}
	if space == Param && address >= LocalBase {
		space = Local
	}
	switch space {
	case Shared:
		return space, address, SharedBase, c.Block.Shared
	case Local:
		return space, address, LocalBase, c.Warp.Stacks[lane]
	case Const:
		return space, address, ConstBase, c.Constants
	case Param:
		return space, address, ParamBase, c.Params
	default:
		if region := c.RegionBelow(address); region != nil {
			return space, address, region.Base, region.Data
		}
		return space, address, 0, nil
	}
}

// RegionBelow is the last region that starts at or before an address, if there is one.
func (m *Machine) RegionBelow(address uint64) *Region {
	after := sort.Search(len(m.Regions), func(i int) bool { return m.Regions[i].Base > address })
	if after == 0 {
		return nil
	}
	return &m.Regions[after-1]
}

// Touch checks an access, which must be aligned to its size, and gives its bytes. After a fault it gives nil.
func (c *Context) Touch(access Access) []byte { return c.TouchAligned(access, access.Size) }

// TouchAligned is Touch for an access with another alignment.
func (c *Context) TouchAligned(access Access, align int) []byte {
	if !c.locate(&access, align) {
		return nil
	}
	c.Observe(access)
	return access.Data
}

// locate resolves an access and finds its bytes, or stops the run.
func (c *Context) locate(access *Access, align int) bool {
	var base uint64
	var data []byte
	access.Space, access.Address, base, data = c.Span(access.Space, access.Address, access.Lane)
	offset := access.Address - base
	switch {
	case access.Address&uint64(align-1) != 0:
		c.Stop(Misaligned, access.Lane, "%s, which is not a multiple of %d", access.Describe(), align)
	case offset > uint64(len(data)) || uint64(access.Size) > uint64(len(data))-offset:
		c.Stop(OutOfBounds, access.Lane, "%s, %s", access.Describe(), c.describeMiss(access, base, len(data)))
	case access.Mode&Writes != 0 && access.Space >= Const:
		c.Stop(OutOfBounds, access.Lane, "%s, but that space is read-only", access.Describe())
	case access.Mode&(Reads|Writes) == Reads|Writes && access.Space == Local:
		c.Stop(OutOfBounds, access.Lane, "%s, but atomics work only on global and shared memory", access.Describe())
	default:
		access.Data = data[offset:][:access.Size]
		return true
	}
	return false
}

// Observe shows an access that is known to be in bounds to the observer.
func (c *Context) Observe(access Access) {
	if c.Observer != nil {
		c.access = access
		c.Observer.Access(c, &c.access)
	}
}

// Changed notes that an operation may have altered memory.
func (c *Context) Changed() { c.changes++ }

// Describe says what the access does, as the predicate of a sentence.
func (a *Access) Describe() string {
	return fmt.Sprintf("%s %s at %s address %#x", a.Mode, byteCount(uint64(a.Size)), a.Space, a.Address)
}

func byteCount(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprint(n, " bytes")
}

// nearby is how far outside an allocation an address may be and still be blamed on it.
const nearby = 1 << 31

func (c *Context) describeMiss(access *Access, base uint64, size int) string {
	name := map[Space]string{
		Shared: "the block's shared memory", Local: "the thread's stack", Const: "constant memory", Param: "the kernel's parameters",
	}[access.Space]
	if access.Space == Global {
		region := c.nearestRegion(access.Address)
		switch {
		case access.Address < 1<<16:
			return "a null pointer or close to one"
		case region == nil:
			return "far from any buffer or variable"
		case region.Freed:
			return "in memory that was freed"
		}
		name, base, size = region.Name, region.Base, len(region.Data)
	}
	text := fmt.Sprintf("offset %d in %s, which has %s", int64(access.Address-base), name, byteCount(uint64(size)))
	if access.Space == Shared && access.Address >= base && c.hasDynamicArray() {
		text += fmt.Sprintf("; an extern shared array gets its size from the launch's shared bytes, now %d", c.DynamicBytes)
	}
	return text
}

func (m *Machine) hasDynamicArray() bool {
	for variable := range m.Addresses {
		if variable.Dynamic {
			return true
		}
	}
	return false
}

func (m *Machine) nearestRegion(address uint64) *Region {
	var nearest *Region
	least := uint64(nearby)
	for i := range m.Regions {
		region := &m.Regions[i]
		distance := min(region.Base-address, address-region.Base-min(address-region.Base, uint64(len(region.Data))))
		if distance < least {
			nearest, least = region, distance
		}
	}
	return nearest
}

// addRegion places memory far enough from the rest that an overrun faults rather than landing in a neighbour.
func (m *Machine) addRegion(region Region) *Region {
	gap := uint64(1) << 32
	if m.Program.AddressBits == 32 {
		gap = 1 << 16
	}
	region.Base = m.Program.Window(code + 1)
	if count := len(m.Regions); count > 0 {
		region.Base = AlignUp(m.top, gap) + gap
	}
	m.top = region.Base + uint64(len(region.Data))
	m.Regions = append(m.Regions, region)
	return &m.Regions[len(m.Regions)-1]
}

// Load reads a little-endian number of up to 8 bytes.
func Load(data []byte) uint64 {
	switch len(data) {
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 8:
		return binary.LittleEndian.Uint64(data)
	}
	var padded [8]byte
	copy(padded[:], data)
	return binary.LittleEndian.Uint64(padded[:])
}

// Store writes the low bytes of a number, little-endian.
func Store(data []byte, value uint64) {
	if len(data) == 4 {
		binary.LittleEndian.PutUint32(data, uint32(value))
		return
	}
	var padded [8]byte
	binary.LittleEndian.PutUint64(padded[:], value)
	copy(data, padded[:])
}

// The heap has CUDA's default size. The count bounds the address space that its gaps take.
const (
	heapBytes  = 8 << 20
	heapBlocks = 1 << 14
)

// Allocate is the device's malloc. It gives 0 when the heap is full.
func (c *Context) Allocate(lane int, size uint64) uint64 {
	if size > uint64(heapBytes-c.heap) {
		return 0
	}
	if len(c.Regions) >= heapBlocks {
		c.Stop(Limit, lane, "calls malloc past the limit of %d allocations", heapBlocks)
		return 0
	}
	c.heap += int(size)
	return c.addRegion(Region{Name: "a block from malloc", Type: "b8", Data: make([]byte, size), Heap: true}).Base
}

// Free is the device's free.
func (c *Context) Free(lane int, address uint64) {
	switch region := c.RegionBelow(address); {
	case address == 0:
	case region == nil || !region.Heap || region.Freed || region.Base != address:
		c.Stop(OutOfBounds, lane, "frees address %#x, which is not a live block from malloc", address)
	default:
		c.heap -= len(region.Data)
		region.Data, region.Freed = nil, true
	}
}
