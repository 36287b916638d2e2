package ptxas

import (
	"debug/elf"
	"maps"
	"testing"

	"pgregory.net/rapid"
)

var symbols = []elf.Symbol{{Name: "first"}, {Name: "second"}}

func TestRegisterCountsAreFoundAmongOtherAttributes(t *testing.T) {
	attributes := []byte{
		3, 0x1b, 0xff, 0, // holds its value in place of a size
		4, 0x2f, 8, 0, 2, 0, 0, 0, 24, 0, 0, 0,
		4, 0x11, 8, 0, 2, 0, 0, 0, 64, 0, 0, 0, // a frame's size
		4, 0x2f, 8, 0, 1, 0, 0, 0, 255, 0, 0, 0,
	}
	if got := countsIn(attributes, symbols); !maps.Equal(got, map[string]int{"first": 255, "second": 24}) {
		t.Error(got)
	}
}

func TestDamagedAttributesNameOnlyRealSymbols(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		attributes := rapid.SliceOf(rapid.SampledFrom([]byte{0, 1, 4, 8, 0x2f, 0xff})).Draw(t, "attributes")
		for name := range countsIn(attributes, symbols) {
			if name != "first" && name != "second" {
				t.Fatal(name)
			}
		}
	})
}
