package ptxas

import (
	"debug/elf"
	"encoding/binary"
	"strings"
)

// The .nv.info section is a list of attributes. Each starts with a format, a kind and two bytes, which in the sized
// format are the length of what follows. A register count is a symbol's index and the count, in 32 bits each.
const (
	sizedFormat   = 0x04
	registerCount = 0x2f
)

// registerCounts reads each function's registers from the object file, as ptxas prints only those of kernels.
func registerCounts(cubin string) map[string]int {
	file, err := elf.NewFile(strings.NewReader(cubin))
	if err != nil || file.Section(".nv.info") == nil {
		return nil
	}
	// What cannot be read is empty, and leaves the counts unknown.
	attributes, _ := file.Section(".nv.info").Data()
	symbols, _ := file.Symbols()
	return countsIn(attributes, symbols)
}

func countsIn(attributes []byte, symbols []elf.Symbol) map[string]int {
	counts := map[string]int{}
	for len(attributes) >= 4 {
		size := 0
		if attributes[0] == sizedFormat {
			size = min(int(binary.LittleEndian.Uint16(attributes[2:])), len(attributes)-4)
		}
		if value := attributes[4 : 4+size]; attributes[1] == registerCount && size == 8 {
			// Package elf leaves out symbol 0.
			if index := int(binary.LittleEndian.Uint32(value)); index >= 1 && index <= len(symbols) {
				counts[symbols[index-1].Name] = int(binary.LittleEndian.Uint32(value[4:]))
			}
		}
		attributes = attributes[4+size:]
	}
	return counts
}
