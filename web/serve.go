// Package web serves the playground: its page, its JSON API and its debug WebSocket.
package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"ptxplay/compile"
	"ptxplay/internal/limits"
	"ptxplay/internal/snippet"
	"ptxplay/internal/workbench"
)

const (
	idleTimeout = 2 * time.Minute
	// answerTime is what a request has beyond its time limit, to describe where it stopped and to send that.
	answerTime = 2 * time.Second
)

// Limits bound what users may ask. A field left at zero has its default.
type Limits = limits.Limits

// Config configures Serve.
type Config struct {
	// Addr is the host and port to listen on. Port 0 takes any free one.
	Addr string
	// DataDir holds the shared links. It is created if need be.
	DataDir string
	// Hosts are the names, besides localhost, by which browsers reach the server.
	Hosts []string
	// RateLimit is the number of API requests that one address may make in a minute. Zero means any number.
	RateLimit int
	Limits    Limits
	// AllowUnconfined permits an address other than loopback although compilers cannot be confined.
	AllowUnconfined bool
	// LLVMDir, when set, is the only place searched for LLVM.
	LLVMDir string
	// Version is the playground's own, for clients to show.
	Version string
	// Ready, when set, is told the page's URL once requests are accepted.
	Ready func(url string)
}

// Serve serves until ctx ends, lets the requests in progress finish, and ends every compiler process.
func Serve(ctx context.Context, config Config) error {
	if config.Addr == "" {
		// net.Listen would take it to mean every interface.
		return errors.New("the address is empty; give one with --addr HOST:PORT")
	}
	if err := config.Limits.Validate(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", config.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr HOST:PORT", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)

	bench := workbench.NewWithin(compile.Options{LLVMDir: config.LLVMDir, StartAhead: true}, config.Limits)
	defer bench.Close()
	if err := checkToolchain(bench.Info(), address.IP, config.AllowUnconfined); err != nil {
		return err
	}
	store, err := snippet.OpenSQLite(ctx, config.DataDir)
	if err != nil {
		return fmt.Errorf("cannot keep links in the data folder: %w; choose another with --data DIR", err)
	}
	defer store.Close()
	s, err := newServer(ctx, config, bench, store)
	if err != nil {
		return err
	}

	httpServer := &http.Server{
		Handler: s.routes(), ReadTimeout: s.limits.Time + answerTime, WriteTimeout: s.limits.Time + answerTime, IdleTimeout: idleTimeout,
		MaxHeaderBytes: 32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	if config.Ready != nil {
		config.Ready(pageURL(address))
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.limits.Time+answerTime)
	defer cancel()
	if httpServer.Shutdown(grace) != nil {
		return httpServer.Close()
	}
	// Shutdown does not wait for WebSockets.
	s.sockets.Wait()
	return nil
}

func checkToolchain(info compile.Info, ip net.IP, allowUnconfined bool) error {
	if info.Missing != "" {
		slog.Warn(info.Missing)
	}
	if info.Version == "" || info.Confined {
		return nil
	}
	problem := "compilers cannot be confined on this system (" + info.Unconfined + "), so a source can read this machine's files"
	if !ip.IsLoopback() && !allowUnconfined {
		return errors.New(problem + "; listen on 127.0.0.1, or accept that with --allow-unconfined")
	}
	slog.Warn(problem)
	return nil
}

func pageURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}
