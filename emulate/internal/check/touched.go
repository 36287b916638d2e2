package check

import (
	"maps"
	"slices"
)

// maxStretches bounds the list for a launch that touches every other element. The rest are left out.
const maxStretches = 1 << 16

// Stretch is some global memory that a run has used.
type Stretch struct {
	Address uint64
	Size    int
	// Atomic is set if only atomic and volatile accesses have.
	Written, Atomic bool
}

func (s *shadow) touched() (all []Stretch) {
	const plain = 0b11<<plainReads | 0b11<<plainWrites
	for _, number := range slices.Sorted(maps.Keys(s.global)) {
		p := s.global[number]
		size, cells := 1<<p.cellShift, p.layersByCell()
		for cell, layers := range cells[:pageBytes>>p.cellShift] {
			next := Stretch{Address: number*pageBytes + uint64(cell*size), Size: size, Written: layers>>plainWrites != 0, Atomic: layers&plain == 0}
			switch last := len(all) - 1; {
			case layers == 0:
			case last >= 0 && all[last].isContinuedBy(next):
				all[last].Size += size
			case len(all) == maxStretches:
				return all
			default:
				all = append(all, next)
			}
		}
	}
	return all
}

func (s *Stretch) isContinuedBy(next Stretch) bool {
	return s.Written == next.Written && s.Atomic == next.Atomic && s.Address+uint64(s.Size) == next.Address
}

// layersByCell gives each cell a bit for each layer that has a record of it.
func (p *page) layersByCell() (cells [pageBytes]uint8) {
	for _, r := range p.packed {
		for i := range r.count {
			cells[r.cell+i] |= 1 << r.layer
		}
	}
	for index := 0; p.layers != nil && index < layerCount; index++ {
		for cell, record := range p.layers[index] {
			if record.time != 0 {
				cells[cell] |= 1 << index
			}
		}
	}
	return cells
}
