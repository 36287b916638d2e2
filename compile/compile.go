// Package compile turns LLVM IR and CUDA C++ into PTX with the installed LLVM.
package compile

import (
	"context"
	"errors"
)

// Compiler compiles documents. It is safe for concurrent use.
type Compiler struct{}

// New finds the toolchain.
func New(Options) *Compiler { return &Compiler{} }

// Close ends every compiler process.
func (*Compiler) Close() {}

// Info describes the toolchain.
func (*Compiler) Info() Info { return Info{} }

// Compile compiles a document. The error is a *RequestError or ctx's.
func (*Compiler) Compile(context.Context, Document) (*Result, error) {
	return nil, errors.ErrUnsupported
}
