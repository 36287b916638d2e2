//go:build !race

package cuda_test

import (
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
)

var seed = flag.Uint64("seed", 1, "the seed of the operands on which nvcc is compared")

const (
	// The first edges² rows pair every edge with every other, and the rest are random.
	edges, rows = 48, 4096
	// operands is how many values of each kind a row has: enough for three vectors of four.
	operands = 12
)

// A format is a layout of a float's bits. That of an integer has no exponent.
type format struct{ exponent, fraction int }

var f16, bf16, f32, f64 = format{5, 10}, format{8, 7}, format{8, 23}, format{11, 52}

func (f format) bits() int        { return 1 + f.exponent + f.fraction }
func (f format) sign() uint64     { return 1 << (f.bits() - 1) }
func (f format) infinity() uint64 { return f.sign() - 1<<f.fraction }
func (f format) bias() int        { return 1<<(f.exponent-1) - 1 }

// of is a normal number, rounded towards zero, or an infinity.
func (f format) of(x float64) uint64 {
	fraction, exponent := math.Frexp(x)
	return min(uint64(exponent-1+f.bias())<<f.fraction|uint64(math.Ldexp(2*fraction-1, f.fraction)), f.infinity())
}

func (f format) edges() []uint64 {
	list := []uint64{0, 1, 1<<f.fraction - 1, 1 << f.fraction, f.infinity() - 1, f.infinity(), f.sign() - 1, f.of(1) + 1, f.of(0.5) - 1}
	for _, x := range []float64{0.5, 1, 1.5, 2.5, 3, 127.5, 256, 464, 32768, 65520, 0x1p31, 0x1p32, 0x1p63, 0x1p64, math.MaxFloat32} {
		list = append(list, f.of(x))
	}
	for _, magnitude := range list {
		list = append(list, f.sign()|magnitude)
	}
	return list
}

// draw gives any bits, a modest number, or one beside a tie in some narrower format.
func (f format) draw(random *rand.Rand) uint64 {
	bits := random.Uint64()
	if random.IntN(3) == 0 {
		return bits
	}
	spread := []int{2, 8, 30}[random.IntN(3)]
	exponent := min(max(f.bias()+random.IntN(2*spread)-spread, 0), 2*f.bias())
	bits = bits&^f.infinity() | uint64(exponent)<<f.fraction
	return nearTie(bits, random.IntN(f.fraction+1), random)
}

func nearTie(bits uint64, zeros int, random *rand.Rand) uint64 {
	if random.IntN(2) == 0 {
		return bits
	}
	return bits>>zeros<<zeros + random.Uint64N(3) - 1
}

func integerEdges() []uint64 {
	list := []uint64{0, 2, 3, 8, 31, 32, 33, 127, 128, 149, 255, 1074, 2049, 0x7fff, 0x8000, 65520, 0x7f80ff01, 0x80007fff, 1<<24 + 1,
		1<<30 + 1<<22 + 1, 1<<31 - 1, 1<<53 + 1, 1<<62 + 1<<54 + 1, 1<<63 - 1}
	for _, n := range list {
		list = append(list, ^n)
	}
	list[1] = 1
	return list
}

func drawInteger(random *rand.Rand) uint64 {
	return uint64(int64(nearTie(random.Uint64(), random.IntN(64), random)) >> (random.IntN(2) * random.IntN(64)))
}

// operandRows are the bytes of harness.cu's rows.
func operandRows() []byte {
	type column struct {
		size  int
		edges []uint64
		draw  func(*rand.Rand) uint64
	}
	columns := []column{{8, integerEdges(), drawInteger}}
	for _, f := range []format{f64, f32, f16, bf16} {
		columns = append(columns, column{f.bits() / 8, f.edges(), f.draw})
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	var data []byte
	for row := range rows {
		for _, c := range columns {
			for i := range operands {
				value := c.draw(random)
				if row < edges*edges {
					value = c.edges[[]int{row / edges, row % edges, random.IntN(edges)}[min(i, 2)]]
				}
				data = binary.LittleEndian.AppendUint64(data, value)[:len(data)+c.size]
			}
		}
	}
	return data
}
