package equivalence

import (
	"encoding/binary"

	"ptxplay/internal/base/number"
	"ptxplay/internal/base/softfloat"
)

// field is one number within an argument or a result. What lies between fields is padding.
type field struct {
	typ number.Type
	// offset and size are in bytes. size may be more than width needs, and an integer is then extended.
	offset, size int
	width        int
	signed       bool
	// float is nil for an integer.
	float *softfloat.Format
}

func newField(typ number.Type, offset, width int) field {
	f := field{typ: typ, offset: offset, size: typ.Size(), width: width, signed: typ.Kind() == number.Signed}
	if typ.Count() == 1 && typ != "tf32" {
		f.float = typ.Float()
	}
	return f
}

// elements divides size bytes into numbers of one type, and what is left over into bytes.
func elements(typ number.Type, size int) []field {
	if typ.Size() == 0 {
		typ = "b8"
	}
	whole, rest := newField(typ, 0, typ.Bits()), newField("b8", 0, 8)
	var fields []field
	for offset := 0; offset < size; offset += whole.size {
		if offset+whole.size > size {
			whole = rest
		}
		whole.offset = offset
		fields = append(fields, whole)
	}
	return fields
}

func (f *field) mask() uint64 { return 1<<f.width - 1 }

func (f *field) read(data []byte) uint64 {
	var padded [8]byte
	copy(padded[:], data[f.offset:][:f.size])
	return binary.LittleEndian.Uint64(padded[:]) & f.mask()
}

func (f *field) write(data []byte, bits uint64) {
	var padded [8]byte
	binary.LittleEndian.PutUint64(padded[:], f.extend(bits))
	copy(data[f.offset:][:f.size], padded[:])
}

func (f *field) extend(bits uint64) uint64 {
	if f.signed {
		return uint64(number.SignExtend(bits, f.width))
	}
	return bits & f.mask()
}

func (f *field) isNaN(bits uint64) bool { return f.float != nil && f.float.IsNaN(bits) }

// spell gives text that reads back to the same bits.
func (f *field) spell(bits uint64) string {
	if f.isNaN(bits) || f.float == nil && f.typ.IsFloat() || f.typ.Count() > 1 {
		return number.Hex(f.typ, bits)
	}
	return number.Format(f.typ, f.extend(bits))
}

// describe gives the number and its bits.
func (f *field) describe(bits uint64) string {
	return number.Format(f.typ, f.extend(bits)) + " (" + number.Hex(f.typ, bits) + ")"
}
