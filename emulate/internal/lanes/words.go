package lanes

import "encoding/binary"

// LoadWords gives each lane the 32 bits at its address plus shift in data.
// If one of those is misaligned or outside, it reports false and loads none.
func LoadWords(into, addresses *Register, shift uint64, data []byte) bool {
	if !holdsWords(addresses, shift, len(data)) {
		return false
	}
	loadHeldWords(into, addresses, shift, data)
	return true
}

// StoreWords is the reverse of LoadWords. Of lanes with one address, the highest stays.
func StoreWords(from, addresses *Register, shift uint64, data []byte) bool {
	if !holdsWords(addresses, shift, len(data)) {
		return false
	}
	for lane := range from {
		binary.LittleEndian.PutUint32(data[addresses[lane]+shift:], uint32(from[lane]))
	}
	return true
}

// holdsWords needs no branch for each lane: an offset is good if it and its distance to the last word are multiples of
// four, and neither is negative.
func holdsWords(addresses *Register, shift uint64, size int) bool {
	const bad = 1<<63 | 3
	last := uint64(size&^3 - 4)
	if vectors {
		return offsetBitsVector(addresses, shift, last)&bad == 0
	}
	return offsetBitsPortable(addresses, shift, last)&bad == 0
}

func offsetBitsPortable(addresses *Register, shift, last uint64) (seen uint64) {
	for _, address := range addresses {
		seen |= (address + shift) | (last - address - shift)
	}
	return seen
}
