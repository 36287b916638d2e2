// Package sandbox runs compilers on strangers' input: confined, limited and, if wanted, started ahead of it.
//
// Go cannot run code between fork and exec, so a process starts as a copy of the current program. This package's
// init function restricts that copy and then replaces it with the compiler.
package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// AttachmentPath is where a process reads its command's Attachment.
const AttachmentPath = "/dev/fd/3"

// Policy is what a process may do.
type Policy struct {
	// Confine allows reading and running the Readable files and folders, and no other use of files or the network.
	Confine  bool
	Readable []string
	// ReopensOutput lets a confined process open /dev/stdout for writing. Landlock still refuses it every file.
	ReopensOutput bool
	// CPU ends a process that outlives its caller. Wall time is up to the context of the run.
	CPU time.Duration
	// Memory is the bytes that it may allocate; Output the bytes that it may print on each stream.
	Memory int64
	Output int
}

// Command is a program that reads all its input from standard input.
type Command struct {
	Path string
	Args []string
	Env  []string
	// Attachment is a file for the program.
	Attachment string
}

// Ending says how a process ended.
type Ending int

// The endings.
const (
	Succeeded Ending = iota
	Failed           // with a status other than 0
	Crashed          // by a signal
	TooMuchOutput
	TooMuchCPU
)

// Output is what a process printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	Ending         Ending
}

// A process has been started and waits for its input.
type process struct {
	cmd            *exec.Cmd
	kill           context.CancelFunc
	stdin          io.WriteCloser
	stdout, stderr cappedBuffer
	exited         chan struct{}
}

func start(policy Policy, command Command) (*process, error) {
	self, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	order, err := json.Marshal(shimOrder{Policy: policy, Path: command.Path, Args: command.Args, Env: command.Env})
	if err != nil {
		return nil, err
	}
	attachment, err := fileOf(command.Attachment)
	if err != nil {
		return nil, err
	}
	defer attachment.Close()

	life, kill := context.WithCancel(context.Background())
	p := &process{cmd: exec.CommandContext(life, self), kill: kill, exited: make(chan struct{})}
	p.stdout = cappedBuffer{limit: policy.Output, onOverflow: kill}
	p.stderr = cappedBuffer{limit: policy.Output, onOverflow: kill}
	p.cmd.Args = []string{shimName, string(order)}
	p.cmd.Env = []string{}
	p.cmd.Dir = "/"
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.ExtraFiles = []*os.File{attachment}
	p.cmd.SysProcAttr = processAttributes()
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState tells how it ended
		kill()
		close(p.exited)
	}()
	return p, nil
}

// fileOf returns a file that has no name, and holds the content.
func fileOf(content string) (*os.File, error) {
	file, err := namelessFile()
	if err != nil {
		return nil, err
	}
	// Writing at an offset leaves the file's own at the start, which matters where opening it again only duplicates it.
	if _, err := file.WriteAt([]byte(content), 0); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// finish gives the process its input and waits for its end, which ctx hastens.
func (p *process) finish(ctx context.Context, input string) (Output, error) {
	defer context.AfterFunc(ctx, p.kill)()
	_, _ = io.WriteString(p.stdin, input) // a process that stops reading explains itself by how it ends
	p.stdin.Close()
	<-p.exited
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	output := Output{Stdout: p.stdout.text.String(), Stderr: p.stderr.text.String()}
	status, _ := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case p.stdout.overflowed || p.stderr.overflowed:
		output.Ending = TooMuchOutput
	case status.Signaled() && status.Signal() == syscall.SIGXCPU:
		output.Ending = TooMuchCPU
	case status.Signaled():
		output.Ending = Crashed
	case status.ExitStatus() == shimFailure:
		return Output{}, fmt.Errorf("starting a compiler: %s", bytes.TrimSpace(p.stderr.text.Bytes()))
	case status.ExitStatus() != 0:
		output.Ending = Failed
	}
	return output, nil
}

func (p *process) discard() {
	p.kill()
	<-p.exited
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

var errOverflow = errors.New("too much output")

type cappedBuffer struct {
	text       bytes.Buffer
	limit      int
	overflowed bool
	onOverflow func()
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > b.limit {
		b.overflowed = true
		b.onOverflow()
		return 0, errOverflow
	}
	return b.text.Write(data)
}
