package workbench

import (
	"cmp"
	"context"
	"slices"

	"ptxplay/compile"
)

// Assembly is the verdict of ptxas on a build.
type Assembly struct {
	Status      Status
	SM          string
	Diagnostics []Diagnostic
	Functions   []Usage
}

// Usage is what ptxas gives a function, with the source's name for that.
type Usage struct {
	compile.Usage
	SourceName string
}

// Assembler gives the version and the path of ptxas, or empty strings.
func (w *Workbench) Assembler() (version, path string) { return w.compiler.Assembler() }

// Assemble asks ptxas about a build's PTX, whatever our own reader made of that. The error may be compile.ErrNoAssembler.
func (w *Workbench) Assemble(ctx context.Context, b *Build) (*Assembly, error) {
	if b.PTX == "" && b.Status != OK {
		return nil, badRequest("the source does not compile, so there is no PTX to assemble: %s", b.Failure().Message)
	}
	verdict, err := w.compiler.AssembleFor(ctx, w.client, b.PTX, b.Target.SM)
	if err != nil {
		return nil, err
	}
	assembly := &Assembly{Status: Status(verdict.Status), SM: verdict.SM}
	for _, d := range verdict.Diagnostics {
		assembly.Diagnostics = append(assembly.Diagnostics, b.diagnosticAt(d.Line, d.Severity, d.Message))
	}
	known := map[string]Function{}
	for _, f := range b.Functions {
		known[f.Name] = f
	}
	for _, usage := range verdict.Functions {
		assembly.Functions = append(assembly.Functions, Usage{usage, cmp.Or(known[usage.Name].SourceName, usage.Name)})
	}
	slices.SortStableFunc(assembly.Functions, func(a, b Usage) int { return known[a.Name].PTXLine - known[b.Name].PTXLine })
	return assembly, nil
}
