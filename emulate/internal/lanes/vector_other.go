//go:build !amd64

package lanes

const vectors = false

var vectorKernels = portableKernels

func trueVector(r *Register) Mask { return truePortable(r) }
