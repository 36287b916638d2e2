package cli

import (
	"cmp"
	"context"
	"io"

	"ptxplay/internal/app/wire"
	"ptxplay/internal/app/workbench"
)

// CompileCommand is `playground compile`.
type CompileCommand struct {
	Source `embed:""`
}

// Run prints the PTX on standard output and the diagnostics on standard error.
func (c CompileCommand) Run(ctx context.Context, env Environment) error {
	build, err := c.build(ctx, env)
	if err != nil {
		return err
	}
	if c.JSON {
		return cmp.Or(printJSON(env.Stdout, wire.FromBuild(build)), verdict(build.Status))
	}
	c.printDiagnostics(env.Stderr, build.Diagnostics)
	if build.Status != workbench.OK {
		return ErrReported
	}
	_, err = io.WriteString(env.Stdout, build.PTX)
	return err
}
