package workbench

import (
	"context"
	"slices"

	"ptxplay/compile"
	"ptxplay/internal/base/document"
)

// Program is a whole program, built by nvcc. It is ready to run unless it has a Failure.
type Program struct {
	Status      Status
	Diagnostics []Diagnostic
	// Document has the files as they were compiled, and only the settings that the build depends on.
	Document document.Document
	// Executable is nil where the compiler was not asked.
	Executable *compile.Executable
	// Modules has a build for each of the executable's.
	Modules []*Build
}

// Toolkit describes NVIDIA's toolkit. The first call looks for it.
func (w *Workbench) Toolkit() compile.ToolkitInfo { return w.compiler.Toolkit() }

// BuildProgram builds a document's sources and links them to a runtime, which must be the same at every call.
// Identical documents share a program, which must not be changed. The error is a *RequestError or ctx's.
func (w *Workbench) BuildProgram(ctx context.Context, doc document.Document, runtime compile.Runtime) (*Program, error) {
	if err := doc.ValidateWithin(w.limits.Source); err != nil {
		return nil, &RequestError{err}
	}
	doc = document.Document{
		Language: doc.Language, Compiler: document.NVCC, Source: doc.Source, Name: doc.Name, Files: doc.Files,
		Target: document.Target{SM: doc.Target.SM}, Opt: doc.Opt, FastMath: doc.FastMath,
	}
	key, err := keyOf(doc)
	if err != nil {
		return nil, err
	}
	key.isProgram = true
	found, err := w.cache.get(ctx, key, func(ctx context.Context) (cached, error) { return w.buildProgram(ctx, doc, runtime) })
	program, _ := found.(*Program)
	return program, err
}

func (w *Workbench) buildProgram(ctx context.Context, doc document.Document, runtime compile.Runtime) (*Program, error) {
	if refused := refuseBinary(doc); refused != nil {
		return &Program{Status: refused.Status, Diagnostics: refused.Diagnostics}, nil
	}
	if err := w.readers.read(ctx, doc.SourceBytes(), func() { doc = cleaned(doc) }); err != nil {
		return nil, err
	}
	executable, err := w.compiler.BuildProgramFor(ctx, w.client, doc, runtime)
	if err != nil {
		return nil, compileFailure(err)
	}
	p := &Program{Status: Status(executable.Status), Document: doc, Executable: executable}
	for _, d := range executable.Diagnostics {
		p.Diagnostics = append(p.Diagnostics, Diagnostic{Diagnostic: d})
	}
	for _, module := range executable.Modules {
		load := func() { p.Modules = append(p.Modules, buildCompiled(string(document.NVCC), module, w.limits)) }
		if err := w.readers.read(ctx, len(module.PTX), load); err != nil {
			return nil, err
		}
		p.Modules[len(p.Modules)-1].HasMain = true
	}
	if p.Status == CompileError {
		err = w.readers.read(ctx, doc.SourceBytes(), p.explainErrors)
	}
	return p, err
}

func (p *Program) explainErrors() {
	if cause := causeInPaste(p.Document, p.Diagnostics); cause != nil {
		p.Diagnostics = withCause(cause, p.Diagnostics)
	}
	offerMissingFiles(p.Document, p.Diagnostics)
}

// Failure is the outcome of trying to run a program that cannot run, and nil for one that can.
func (p *Program) Failure() *Outcome {
	if p.Status != OK {
		return &Outcome{Status: p.Status, Message: firstError(p.Diagnostics).Message, Diagnostics: p.Diagnostics}
	}
	for _, module := range p.Modules {
		if failure := module.Failure(); failure != nil {
			failure.Diagnostics = slices.Concat(p.Diagnostics, failure.Diagnostics)
			return failure
		}
	}
	return nil
}

// Bytes is about the memory that the program holds.
func (p *Program) Bytes() int {
	bytes := p.Document.SourceBytes() + 512*(len(p.Diagnostics)+1)
	if p.Executable != nil {
		// Its table of lines is smaller than the debug information that it was read from.
		bytes += 2 * len(p.Executable.Binary)
	}
	for _, module := range p.Modules {
		bytes += module.Bytes()
	}
	return bytes
}

func (p *Program) metLimit() bool { return p.Status == Limit }
