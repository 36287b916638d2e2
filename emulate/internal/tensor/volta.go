package tensor

// VoltaProducts is the number of separate products in one mma.m8n8k4 of f16. Each takes two groups of four lanes.
const VoltaProducts = 4

// quads is the rule for those. The first four of a matrix's eight rows are in the lower half of the warp.
type quads struct {
	product int
	holds   holding
}

// holding is the part of a matrix that one lane has.
type holding uint8

const (
	wholeRow holding = iota
	halfColumn
	// pairs is for f32 accumulators: two neighbours from each of two rows, in each half of the columns.
	pairs
)

func (q quads) locate(row, column int) (lane, position int) {
	first := q.product*4 + row/4*16
	switch q.holds {
	case wholeRow:
		return first + row%4, column
	case halfColumn:
		return first + column, row % 4
	default:
		return first + row&1 + column&2, column&4 + row&2 + column&1
	}
}

func voltaOperand(product int, alongK, transposed bool) *Layout {
	if alongK {
		return scheme{8, 4, 16, transposed, quads{product, wholeRow}}.layout()
	}
	return scheme{8, 4, 16, transposed, quads{product, halfColumn}}.layout()
}

// VoltaA is the layout of the left operand of one product.
func VoltaA(product int, rowMajor bool) *Layout { return voltaOperand(product, rowMajor, false) }

// VoltaB is the layout of the right operand of one product.
func VoltaB(product int, rowMajor bool) *Layout { return voltaOperand(product, !rowMajor, true) }

// VoltaAccumulator is the layout of C or D of one product.
func VoltaAccumulator(product, bits int) *Layout {
	if bits == 16 {
		return scheme{8, 8, bits, false, quads{product, wholeRow}}.layout()
	}
	return scheme{8, 8, bits, false, quads{product, pairs}}.layout()
}
