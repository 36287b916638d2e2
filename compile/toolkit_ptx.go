package compile

import (
	"context"
	"slices"

	"ptxplay/compile/internal/ctext"
	"ptxplay/compile/internal/cuda"
	"ptxplay/compile/internal/nvcc"
)

// compileNVCC gives the PTX of a document's main source.
func (c *Compiler) compileNVCC(ctx context.Context, client string, doc Document) (*Result, error) {
	request, refused, err := c.newNVCCRequest(doc)
	if refused != nil || err != nil {
		return refused, err
	}
	t := c.toolkit()
	var bare bool
	built, failure, err := t.build(ctx, client, request.settings.SM, func(ctx context.Context) (nvcc.Built, error) {
		main := &request.files[0]
		// nvcc drops the functions that no kernel calls, which without a kernel is all.
		if !slices.ContainsFunc(request.files, func(file nvcc.File) bool { return nvcc.HasKernel(file.Source) }) {
			request.settings.KeepFunctions = true
			main.Source, bare = cuda.WrapBare(main.Source, ctext.Scan(main.Source), bareName)
		}
		return t.builder.PTX(ctx, request.files, request.settings)
	})
	if failure != nil || err != nil {
		return failure, err
	}
	result := request.result(built.Modules[0])
	result.Diagnostics = slices.Concat(built.Diagnostics, t.versionNote(doc.Target, result.Target.PTX))
	if bare {
		result.Entry, result.Commands = bareName, nil
	}
	return result, nil
}
