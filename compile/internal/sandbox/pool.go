package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// remembered is how many runs the pool looks back over. Only a command that recurs is worth starting ahead.
	remembered = 64
	// sparesPerCommand suits one compile, which runs a command for the PTX and again for the line map.
	sparesPerCommand = 2
	// settleTime keeps a replacement's start-up from competing with the rest of the compile that used its forerunner, and
	// with a browser on the same machine that paints the result.
	settleTime = 70 * time.Millisecond
)

// ErrClosed is the error of a run on a closed pool.
var ErrClosed = errors.New("the compiler has been closed")

// Pool runs commands under one policy. A process serves one run, but may have been started ahead: loading LLVM
// takes longer than compiling a small function.
type Pool struct {
	policy Policy
	*stock
}

// stock is the processes of a pool, and of those made from it.
type stock struct {
	maxSpares int
	open      context.Context
	close     context.CancelFunc
	running   sync.WaitGroup

	mutex  sync.Mutex
	spares []spare  // oldest first
	recent []string // keys of the last runs
}

type spare struct {
	key string
	*process
}

// NewPool returns a pool that keeps at most maxSpares processes waiting.
func NewPool(policy Policy, maxSpares int) *Pool {
	p := &Pool{policy, &stock{maxSpares: maxSpares}}
	p.open, p.close = context.WithCancel(context.Background())
	return p
}

// Under returns a pool with another policy, for other programs. The two share their bound on spares, and close together.
func (p *Pool) Under(policy Policy) *Pool { return &Pool{policy, p.stock} }

// Run gives the input to a fresh process and waits for its end. The process is killed when ctx ends.
func (p *Pool) Run(ctx context.Context, command Command, input string) (Output, error) {
	return p.run(ctx, fmt.Sprintf("%q", command), command, input)
}

// RunOnce is Run for a command that is not worth starting ahead, as its attachment is its input.
func (p *Pool) RunOnce(ctx context.Context, command Command, input string) (Output, error) {
	return p.run(ctx, "", command, input)
}

func (p *Pool) run(ctx context.Context, key string, command Command, input string) (Output, error) {
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	proc, recurs, err := p.take(key)
	if err != nil {
		return Output{}, err
	}
	defer p.running.Done()
	if proc == nil {
		if proc, err = start(p.policy, command); err != nil {
			return Output{}, err
		}
	}
	defer context.AfterFunc(p.open, proc.kill)()
	output, err := proc.finish(ctx, input)
	if p.open.Err() != nil {
		return Output{}, ErrClosed
	}
	if recurs && key != "" && p.maxSpares > 0 {
		time.AfterFunc(settleTime, func() { p.startAhead(key, command) })
	}
	return output, err
}

// take records a run, and returns a process that waits for it if there is one.
func (p *Pool) take(key string) (proc *process, recurs bool, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.open.Err() != nil {
		return nil, false, ErrClosed
	}
	p.running.Add(1)
	recurs = slices.Contains(p.recent, key)
	p.recent = append(p.recent[max(0, len(p.recent)+1-remembered):], key)
	p.spares = slices.DeleteFunc(p.spares, func(s spare) bool { return !s.alive() })
	if i := slices.IndexFunc(p.spares, func(s spare) bool { return s.key == key }); i >= 0 {
		proc = p.spares[i].process
		p.spares = slices.Delete(p.spares, i, i+1)
	}
	return proc, recurs, nil
}

func (p *Pool) startAhead(key string, command Command) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	waiting := 0
	for _, s := range p.spares {
		if s.key == key {
			waiting++
		}
	}
	if p.open.Err() != nil || waiting >= sparesPerCommand {
		return
	}
	proc, err := start(p.policy, command)
	if err != nil {
		return // the next run starts its own, and reports the failure
	}
	if len(p.spares) == p.maxSpares {
		p.spares[0].discard()
		p.spares = slices.Delete(p.spares, 0, 1)
	}
	p.spares = append(p.spares, spare{key, proc})
}

// Close kills every process and waits for it to end.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.close()
	spares := p.spares
	p.spares = nil
	p.mutex.Unlock()
	for _, s := range spares {
		s.discard()
	}
	p.running.Wait()
}
