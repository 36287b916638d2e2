// Package workbench joins the compiler to the emulator, for the server and the command line alike.
// It speaks in source terms: source lines, source names and source types.
package workbench

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ptxplay/compile"
	"ptxplay/internal/diag"
	"ptxplay/internal/document"
)

// Status says how a build or a run ended.
type Status string

// The statuses. A build has one of the first three.
const (
	OK           Status = "ok"
	CompileError Status = "compile-error"
	Limit        Status = "limit"
	Unsupported  Status = "unsupported"
	Fault        Status = "fault"
)

// Diagnostic is placed in the source and, when it is about the PTX, there too.
type Diagnostic struct {
	diag.Diagnostic
	PTXLine int
}

// RequestError reports a document or launch that is malformed, as opposed to a program that is wrong.
type RequestError struct {
	Err error
}

func (e *RequestError) Error() string { return e.Err.Error() }
func (e *RequestError) Unwrap() error { return e.Err }

func badRequest(format string, args ...any) error {
	return &RequestError{fmt.Errorf(format, args...)}
}

// Workbench builds documents. It is safe for concurrent use.
type Workbench struct {
	compiler *compile.Compiler
}

// New finds the toolchain. Without one, PTX input still works.
func New(options compile.Options) *Workbench {
	return &Workbench{compile.New(options)}
}

// Close ends every compiler process.
func (w *Workbench) Close() { w.compiler.Close() }

// Info describes the toolchain.
func (w *Workbench) Info() compile.Info { return w.compiler.Info() }

// Build compiles a document and loads the PTX. The error is a *RequestError or ctx's.
func (w *Workbench) Build(ctx context.Context, doc document.Document) (*Build, error) {
	if err := doc.Validate(); err != nil {
		return nil, &RequestError{err}
	}
	doc.Source = doc.CleanSource()
	build, err := w.buildOnce(ctx, doc)
	if err != nil || doc.Target.PTX != "" {
		return build, err
	}
	// LLVM chooses its default version without looking inside inline assembly.
	if doc.Target.PTX = build.lowestCuringVersion(w.Info().PTXVersions); doc.Target.PTX != "" {
		return w.buildOnce(ctx, doc)
	}
	return build, nil
}

func (w *Workbench) buildOnce(ctx context.Context, doc document.Document) (*Build, error) {
	result, err := w.compiler.Compile(ctx, doc)
	if _, malformed := errors.AsType[*compile.RequestError](err); malformed {
		return nil, &RequestError{err}
	}
	if err != nil {
		return nil, err
	}
	if doc.Language == document.PTX && result.Status == compile.StatusOK {
		return buildPTX(result), nil
	}
	build := buildCompiled(result)
	if doc.Language == document.CUDA && build.program != nil && len(build.Functions) == 0 && strings.Contains(doc.Source, "{") {
		build.Diagnostics = append(build.Diagnostics, Diagnostic{Diagnostic: diag.Diagnostic{
			Severity: diag.Warning, Message: "there is no device code, so the PTX is empty; mark a function __device__, or a kernel __global__",
		}})
	}
	return build, nil
}
