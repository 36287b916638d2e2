package host

import (
	"cmp"
	"fmt"
	"slices"
)

// sharedMemory hands out the pages of one file that both sides map. A file for each allocation would let a program use up the
// server's descriptors and mappings.
type sharedMemory struct {
	bytes []byte
	// release zeroes pages and gives them back to the system.
	release func([]byte)
	// left is how many more bytes may be in use.
	left uint64
	// mappings are sorted by address, and free ranges by offset.
	mappings, free []mapping
}

type mapping struct{ address, offset, size uint64 }

func newSharedMemory(bytes []byte, limit uint64, release func([]byte)) *sharedMemory {
	return &sharedMemory{bytes: bytes, release: release, left: limit, free: []mapping{{size: uint64(len(bytes))}}}
}

// search gives the index of the first mapping that ends after an address.
func (s *sharedMemory) search(address uint64) int {
	i, _ := slices.BinarySearchFunc(s.mappings, address, func(m mapping, address uint64) int {
		return cmp.Compare(m.address+m.size-1, address)
	})
	return i
}

// find gives bytes that lie in one mapping.
func (s *sharedMemory) find(address uint64, size int) ([]byte, bool) {
	i := s.search(address)
	if i == len(s.mappings) {
		return nil, false
	}
	m := s.mappings[i]
	if address < m.address || uint64(size) > m.address+m.size-address {
		return nil, false
	}
	return s.bytes[m.offset+address-m.address:][:size], true
}

func (s *sharedMemory) add(address, size uint64) (mapping, error) {
	size = wholePages(size)
	fit := slices.IndexFunc(s.free, func(free mapping) bool { return free.size >= size })
	if size > s.left || fit < 0 {
		return mapping{}, MemoryLimit
	}
	i := s.search(address)
	if i < len(s.mappings) && s.mappings[i].address < address+size {
		return mapping{}, fmt.Errorf("memory at %#x is shared already", address)
	}
	m := mapping{address, s.free[fit].offset, size}
	s.free[fit] = mapping{offset: m.offset + size, size: s.free[fit].size - size}
	if s.free[fit].size == 0 {
		s.free = slices.Delete(s.free, fit, fit+1)
	}
	s.mappings = slices.Insert(s.mappings, i, m)
	s.left -= size
	return m, nil
}

func (s *sharedMemory) remove(address uint64) (mapping, bool) {
	i := s.search(address)
	if i == len(s.mappings) || s.mappings[i].address != address {
		return mapping{}, false
	}
	m := s.mappings[i]
	s.mappings = slices.Delete(s.mappings, i, i+1)
	s.left += m.size
	s.release(s.bytes[m.offset:][:m.size])

	at, _ := slices.BinarySearchFunc(s.free, m.offset, func(free mapping, offset uint64) int { return cmp.Compare(free.offset, offset) })
	s.free = slices.Insert(s.free, at, m)
	s.joinFree(at)
	s.joinFree(at - 1)
	return m, true
}

// joinFree makes one of a free range and the next, if they meet.
func (s *sharedMemory) joinFree(i int) {
	if i >= 0 && i+1 < len(s.free) && s.free[i].offset+s.free[i].size == s.free[i+1].offset {
		s.free[i].size += s.free[i+1].size
		s.free = slices.Delete(s.free, i+1, i+2)
	}
}
