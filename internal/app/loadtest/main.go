// Command loadtest starts a playground on loopback and plays a lecture hall against it.
// It exits with 0 if the targets hold, 1 if they do not, and 2 if it could not run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

type plan struct {
	sessions, endless            int
	length, editEvery, stepEvery time.Duration
}

func main() {
	var p plan
	program := flag.String("server", "./playground", "the binary to start; it is given the arguments after --")
	flag.IntVar(&p.sessions, "sessions", 200, "people who edit and step")
	flag.IntVar(&p.endless, "endless", 4, "endless kernels beside them")
	flag.DurationVar(&p.length, "time", time.Minute, "how long they all work, after one -edit period in which they arrive")
	flag.DurationVar(&p.editEvery, "edit", 15*time.Second, "time between a session's edits")
	flag.DurationVar(&p.stepEvery, "step", 500*time.Millisecond, "time between a session's steps")
	flag.Parse()
	held, err := run(p, *program, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "loadtest:", err)
		os.Exit(2)
	}
	if !held {
		os.Exit(1)
	}
}

func run(p plan, program string, args []string) (held bool, err error) {
	if p.sessions < 1 || p.endless < 0 || min(p.length, p.editEvery, p.stepEvery) <= 0 {
		return false, errors.New("-sessions, -time, -edit and -step must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := startServer(program, args)
	if err != nil {
		return false, err
	}
	fmt.Printf("%d sessions and %d endless kernels for %v, after %v to arrive\n", p.sessions, p.endless, p.length, p.editEvery)
	results := p.play(ctx, server.url)
	peak, err := server.stop()
	if err != nil {
		results.fail(fmt.Errorf("the server: %w", err))
	}
	return results.report(os.Stdout, peak), ctx.Err()
}

// play spreads the sessions evenly over the time between edits.
func (p plan) play(ctx context.Context, url string) *results {
	began := time.Now()
	h := hall{plan: p, url: url, ends: began.Add(p.editEvery + p.length), results: newResults()}
	// Requests in progress at the end still count, unless they never finish.
	ctx, cancel := context.WithDeadline(ctx, h.ends.Add(15*time.Second))
	defer cancel()
	kernels, stopKernels := context.WithCancel(ctx)
	var people, spinning sync.WaitGroup
	for i := range p.endless {
		spinning.Go(func() { h.spin(kernels, i) })
	}
	for i := range p.sessions {
		people.Go(func() { h.attend(ctx, i, began.Add(p.editEvery*time.Duration(i)/time.Duration(p.sessions))) })
	}
	people.Wait()
	stopKernels()
	spinning.Wait()
	return h.results
}
