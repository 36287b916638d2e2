//go:build !(linux && amd64)

package sandbox

import (
	"context"
	"errors"
	"os"
)

// Making system calls in another process takes code for each processor, so here every process starts from scratch.
type original struct{}

func newOriginal(context.Context, Policy, Command) (*original, error) {
	return nil, errors.ErrUnsupported
}

func (*original) close() {}

func (*original) copy([]*os.File) (*os.Process, error) { return nil, errors.ErrUnsupported }
