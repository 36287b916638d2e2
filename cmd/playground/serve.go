package main

import (
	"context"
	"fmt"
	"runtime/debug"

	"ptxplay/internal/cli"
	"ptxplay/web"
)

type serveCommand struct {
	Addr            string   `default:"127.0.0.1:8080" help:"Host and port to listen on; port 0 takes a free one."`
	Data            string   `default:"${data}" type:"path" help:"Folder that keeps shared links."`
	Host            []string `placeholder:"NAME" help:"Public host names to answer to, besides localhost."`
	RateLimit       uint32   `default:"12000" help:"API requests a minute from one address; 0 for no limit."`
	AllowUnconfined bool     `help:"Listen beyond loopback even where compilers cannot be confined."`

	Limits web.Limits `embed:"" prefix:"limit-" group:"Limits (docs/limits.md has the defaults)"`
}

func (c serveCommand) Run(ctx context.Context, env cli.Environment) error {
	// The collector works harder near this, so garbage does not count against the limit.
	debug.SetMemoryLimit(int64(c.Limits.OrDefaults().ServerMemory) * 3 / 4)
	return web.Serve(ctx, web.Config{
		Limits: c.Limits,
		Addr:   c.Addr, DataDir: c.Data, Hosts: c.Host, RateLimit: int(c.RateLimit), AllowUnconfined: c.AllowUnconfined,
		LLVMDir: env.LLVMDir, Version: cli.Version(),
		Ready: func(url string) { fmt.Fprintln(env.Stdout, "PTX Playground is at", url) },
	})
}
