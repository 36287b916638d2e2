package check

import (
	"maps"
	"slices"
)

// Stretch is some global memory that a run has read or, perhaps besides, written.
type Stretch struct {
	Address uint64
	Size    int
	Written bool
}

func (s *shadow) touched() (all []Stretch) {
	for _, number := range slices.Sorted(maps.Keys(s.global)) {
		p := s.global[number]
		next := Stretch{Address: number * pageBytes, Size: pageBytes, Written: (p.inUse|p.forgotten)>>plainWrites != 0}
		if last := len(all) - 1; last >= 0 && all[last].Written == next.Written && all[last].Address+uint64(all[last].Size) == next.Address {
			all[last].Size += pageBytes
		} else {
			all = append(all, next)
		}
	}
	return all
}
