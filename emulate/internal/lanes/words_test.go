package lanes

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func TestWordsMoveOnlyIfAllAreAlignedAndInside(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(3, 3)), 0
	const rounds = 4000
	for range rounds {
		data := make([]byte, random.IntN(40))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		size, shift, values := uint64(len(data)), random.Uint64(), draw(random, low32)
		var offsets, addresses Register
		for lane := range offsets {
			offsets[lane] = 4 * random.Uint64N(max(size/4, 1))
		}
		if strays := []uint64{1, 2, size &^ 3, size, 1 << 32, 1<<63 - 4, 1 << 63, 1<<64 - 4}; random.IntN(2) == 0 {
			offsets[random.IntN(Count)] = strays[random.IntN(len(strays))]
		}
		good, loaded, stored := true, Register{}, bytes.Clone(data)
		for lane, offset := range offsets {
			addresses[lane] = offset - shift
			if good = good && offset%4 == 0 && offset < size && size-offset >= 4; good {
				loaded[lane] = uint64(binary.LittleEndian.Uint32(data[offset:]))
				binary.LittleEndian.PutUint32(stored[offset:], uint32(values[lane]))
			}
		}
		if !good {
			loaded, stored = addresses, bytes.Clone(data)
			refused++
		}
		if got := addresses; LoadWords(&got, &got, shift, data) != good || got != loaded {
			t.Fatalf("loading %d of %d bytes gives %x, want %x", offsets, size, got, loaded)
		}
		if StoreWords(&values, &addresses, shift, data) != good || !bytes.Equal(data, stored) {
			t.Fatalf("storing at %d of %d bytes gives %x, want %x", offsets, size, data, stored)
		}
		if vectors && offsetBitsVector(&addresses, shift, size) != offsetBitsPortable(&addresses, shift, size) {
			t.Fatalf("the vector and the portable check differ on %d", offsets)
		}
	}
	if refused == 0 || refused == rounds {
		t.Errorf("%d of %d were refused", refused, rounds)
	}
}
