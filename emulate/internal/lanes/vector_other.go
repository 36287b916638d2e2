//go:build !amd64

package lanes

import "encoding/binary"

const vectors = false

var vectorKernels = portableKernels

func trueVector(r *Register) Mask { return truePortable(r) }

func holdingVector(r *Register, value uint64) Mask { return holdingPortable(r, value) }

func mergeVector(r, from *Register, mask Mask) { mergePortable(r, from, mask) }

func offsetBitsVector(addresses *Register, shift, last uint64) uint64 {
	return offsetBitsPortable(addresses, shift, last)
}

func loadHeldWords(into, addresses *Register, shift uint64, data []byte) {
	for lane := range into {
		into[lane] = uint64(binary.LittleEndian.Uint32(data[addresses[lane]+shift:]))
	}
}
