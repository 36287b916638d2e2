package isa

import (
	"fmt"
	"strings"

	"ptxplay/emulate/internal/lower"
	"ptxplay/emulate/internal/machine"
	"ptxplay/internal/base/ptx"
)

const (
	geometries    = " 1d|2d|3d@20/3.0|a1d@20/3.0|a2d@20/3.0"
	texelVector   = " {v2|v4} :b8|b16|b32|b64 trap|clamp|zero"
	surfaceCaveat = "x counts bytes, and must be a multiple of the whole access's size in every mode. A layer index uses its low 16 bits."
)

var surfaceTerms = map[string]string{
	"b": "raw bytes, with no format conversion", "1d": "coordinates {x}", "2d": "coordinates {x, y}", "3d": "coordinates {x, y, z, _}",
	"a1d": "coordinates {layer, x}", "a2d": "coordinates {layer, x, y, _}", "trap": "out of bounds, abort the launch",
	"clamp": "out of bounds, use the nearest place on each axis", "zero": "out of bounds, read zeros and write nothing",
	"add": "add c", "min": "keep the smaller", "max": "keep the larger", "and": "and with c", "or": "or with c",
}

var surfaceFamilies = []*family{
	{
		summary: "Loads from or stores to a surface: a grid of texels that is named by a handle.", caveat: surfaceCaveat,
		fidelity: Hardware, build: buildSurfaceTransfer, terms: surfaceTerms,
		forms: []string{"suld.b" + geometries + " {ca|cg|cs|cv}" + texelVector, "sust.b" + geometries + " {wb|cg|cs|wt}" + texelVector},
	},
	{
		summary: "Updates a value in a surface in one indivisible step.", caveat: surfaceCaveat, fidelity: Specification, build: buildSurfaceReduce, terms: surfaceTerms,
		forms: []string{
			"sured.b 1d|2d|3d add :u32|s32|u64 trap|clamp|zero", "sured.b 1d|2d|3d and|or :b32 trap|clamp|zero",
			"sured.b 1d|2d|3d min|max :u32|s32|u64@50/8.1|s64@50/8.1 trap|clamp|zero",
		},
	},
	{
		summary: "Asks for a surface's size.", caveat: "The ISA does not say what an axis that the surface lacks gives; here it is 1.",
		fidelity: Specification, build: buildSurfaceQuery,
		terms: map[string]string{
			"width": "texels along x", "height": "texels along y", "depth": "texels along z", "array_size": "its layers, or 0 if it has none",
			"memory_layout": "1 if it is laid out linearly; here 0, as for a CUDA array",
		},
		forms: []string{"suq width|height|depth|array_size@20/4.1|memory_layout@20/4.2 :b32"},
	},
}

// SurfaceAccess is the detail of a suld, sust or sured.
type SurfaceAccess struct {
	Geometry string
	// Bounds is trap, clamp or zero.
	Bounds string
	Size   int

	handle      machine.Slot
	coordinates []machine.Slot
}

// Landing is where one lane's access goes. Places are x in bytes, y, and z or the layer.
type Landing struct {
	Surface       *machine.Surface
	Asked, Landed [3]int
	// Inside is set if the place asked for is, and Lands if the access happens.
	Inside, Lands bool
}

func (in *instruction) surfaceHandle(operand *ptx.Operand, items int) machine.Slot {
	if operand.Kind != ptx.Address || len(operand.Items) != items {
		in.FailAt(operand.Span, "%s needs %s here", in.Op.Name, []string{"[surface]", "[surface, {coordinates}]"}[items-1])
		return machine.FrameBase
	}
	if handle := &operand.Items[0]; in.NamesAddress(handle) {
		in.Unsupported("the surface reference %s would have to be bound by the host; pass a surface as an argument", handle.Name)
		return machine.FrameBase
	}
	return in.Source(&operand.Items[0], "b64", lower.Steering)
}

func (in *instruction) surfaceAccess() *SurfaceAccess {
	operand := in.Next()
	a := &SurfaceAccess{
		Geometry: in.which("1d", "2d", "3d", "a1d", "a2d"), Bounds: in.which("trap", "clamp", "zero"),
		Size: in.types[0].Size() * in.vectorLength(), handle: in.surfaceHandle(operand, 2),
	}
	if len(operand.Items) == 2 {
		count := map[string]int{"1d": 1, "2d": 2, "a1d": 2, "3d": 4, "a2d": 4}[a.Geometry]
		a.coordinates = in.Sources(&operand.Items[1], "s32", count, lower.Steering)
		if count == 4 {
			// The fourth is ignored, so it may well be undefined.
			a.coordinates, in.Op.Reads = a.coordinates[:3], in.Op.Reads[:len(in.Op.Reads)-1]
		}
	}
	if a.Size > 16 {
		in.Fail("%s moves %d bytes; the most is 16", in.Op.Name, a.Size)
	}
	in.Op.Carry, in.Op.Detail = machine.ThroughMemory, a
	return a
}

func surfaceOf(c *machine.Context, handle uint64) *machine.Surface {
	if handle-1 >= uint64(len(c.Surfaces)) {
		return nil
	}
	return &c.Surfaces[handle-1]
}

// Land works out where a lane's access goes. Its Surface is nil if the handle names none.
func (a *SurfaceAccess) Land(c *machine.Context, lane int) Landing {
	l := Landing{Surface: surfaceOf(c, c.Regs[a.handle][lane])}
	if l.Surface == nil {
		return l
	}
	coordinates := a.coordinates
	if a.Geometry[0] == 'a' {
		l.Asked[2], coordinates = int(uint16(c.Regs[coordinates[0]][lane])), coordinates[1:]
	}
	for axis, slot := range coordinates {
		l.Asked[axis] = int(int32(c.Regs[slot][lane]))
	}
	last := [3]int{(l.Surface.RowBytes()/a.Size - 1) * a.Size, l.Surface.Height - 1, l.Surface.Depth - 1}
	for axis, asked := range l.Asked {
		l.Landed[axis] = min(max(asked, 0), last[axis])
	}
	l.Inside = l.Landed == l.Asked && last[0] >= 0
	l.Lands = l.Asked[0]%a.Size == 0 && (l.Inside || a.Bounds == "clamp" && last[0] >= 0)
	return l
}

func (l *Landing) describe() string {
	s := l.Surface
	place := fmt.Sprintf("byte %d of %d", l.Asked[0], s.RowBytes())
	if !strings.HasSuffix(s.Geometry, "1d") {
		place += fmt.Sprintf(", row %d of %d", l.Asked[1], s.Height)
	}
	if name, ok := map[string]string{"3d": "slice", "a1d": "layer", "a2d": "layer"}[s.Geometry]; ok {
		place += fmt.Sprintf(", %s %d of %d", name, l.Asked[2], s.Depth)
	}
	return place
}

// touch gives the bytes of a lane's access, or nil if it faults or is dropped.
func (a *SurfaceAccess) touch(c *machine.Context, lane int, mode machine.Mode, slots []machine.Slot) []byte {
	switch l := a.Land(c, lane); {
	case l.Surface == nil:
		c.Stop(machine.OutOfBounds, lane, "uses %#x as a surface, but no surface argument has that handle", c.Regs[a.handle][lane])
	case l.Surface.Geometry != a.Geometry:
		c.Stop(machine.OutOfBounds, lane, "uses %s on a surface whose geometry is %s", c.Op.Name, l.Surface.Geometry)
	case l.Asked[0]%a.Size != 0:
		c.Stop(machine.Misaligned, lane, "%s a surface at %s; x counts bytes, and must be a multiple of %d", mode, l.describe(), a.Size)
	case l.Lands:
		region := &c.Regions[l.Surface.Region]
		offset := (l.Landed[2]*l.Surface.Height+l.Landed[1])*l.Surface.RowBytes() + l.Landed[0]
		return c.TouchAligned(machine.Access{Lane: lane, Space: machine.Global, Address: region.Base + uint64(offset), Size: a.Size, Mode: mode, Slots: slots}, 1)
	case a.Bounds != "zero":
		c.Stop(machine.OutOfBounds, lane, "%s %d bytes outside a surface, at %s", mode, a.Size, l.describe())
	}
	return nil
}

func buildSurfaceTransfer(in *instruction) {
	t, size := in.types[0], in.types[0].Size()
	if in.is("suld") {
		slots := in.Results(in.Next(), t, in.vectorLength(), lower.Wider)
		access := in.surfaceAccess()
		in.eachLane(func(c *machine.Context, lane int) {
			var texel [16]byte
			if copy(texel[:], access.touch(c, lane, machine.Reads, slots)); !c.Ended {
				for i, slot := range slots {
					c.Regs[slot][lane] = machine.Load(texel[i*size:][:size])
				}
			}
		})
		return
	}
	access := in.surfaceAccess()
	slots := in.Sources(in.Next(), t, in.vectorLength(), lower.Wider)
	in.eachLane(func(c *machine.Context, lane int) {
		if data := access.touch(c, lane, machine.Writes, slots); data != nil {
			c.Changed()
			for i, slot := range slots {
				machine.Store(data[i*size:][:size], c.Regs[slot][lane])
			}
		}
	})
}

func buildSurfaceReduce(in *instruction) {
	access := in.surfaceAccess()
	operand, combine := in.Sources(in.Next(), in.types[0], 1, 0)[0], in.reducer(in.types[0], false)
	in.eachLane(func(c *machine.Context, lane int) {
		if data := access.touch(c, lane, machine.Reads|machine.Writes|machine.Atomic, nil); data != nil {
			c.Changed()
			machine.Store(data, combine(machine.Load(data), c.Regs[operand][lane], 0, 0))
		}
	})
}

func buildSurfaceQuery(in *instruction) {
	result, handle, query := in.result("b32"), in.surfaceHandle(in.Next(), 1), in.which("width", "height", "depth", "array_size")
	in.eachLane(func(c *machine.Context, lane int) {
		s := surfaceOf(c, c.Regs[handle][lane])
		if s == nil {
			c.Stop(machine.OutOfBounds, lane, "uses %#x as a surface, but no surface argument has that handle", c.Regs[handle][lane])
			return
		}
		answers := map[string]int{"width": s.Width, "height": s.Height, "depth": s.Depth}
		if s.Geometry[0] == 'a' {
			answers["depth"], answers["array_size"] = 1, s.Depth
		}
		c.Regs[result][lane] = uint64(answers[query])
	})
}
