package lanes

// Kernel computes d from up to three sources in every lane. d may be one of the sources.
type Kernel func(d, a, b, c *Register)

// Operation is one of the few that most instructions of most kernels are. Its suffix is the width of its operands.
type Operation int

// The operations. Comparisons give 0 or 1, and the unsigned ones without a suffix take operands of up to 32 bits.
const (
	Copy Operation = iota
	Low32
	And
	Or
	Xor
	Add32
	Add64
	Sub32
	Sub64
	Mul32
	MulAdd32
	MulWideUnsigned
	MulWideSigned
	ShiftLeft32
	ShiftLeft64
	ShiftRight32
	ShiftRight64
	ShiftRightSigned32
	Equal
	NotEqual
	LessUnsigned
	NotLessUnsigned
	LessSigned32
	NotLessSigned32
	Select
	MinUnsigned32
	MaxUnsigned32
	MinSigned32
	MaxSigned32
	Not32
	Negate32
	SignExtend32
	Mul64
	MulAdd64
	MulHighUnsigned32
	LessUnsigned64
	NotLessUnsigned64
	LessSigned64
	NotLessSigned64
	// The float operations round to nearest even, keep subnormals and give the GPU's NaN.
	AddFloat32
	SubFloat32
	MulFloat32
	FusedFloat32
	DivFloat32
	Signed32ToFloat32
	Unsigned32ToFloat32
	// With a NaN, the plain comparisons are false and their negations true.
	LessFloat32
	NotLessFloat32
	AtMostFloat32
	NotAtMostFloat32
	operationCount
)

// Kernel gives the quickest way that this processor has to do the operation.
func (o Operation) Kernel() Kernel {
	if vectors && vectorKernels[o] != nil {
		return vectorKernels[o]
	}
	return portableKernels[o]
}
