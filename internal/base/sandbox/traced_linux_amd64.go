package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"syscall"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// StartTraced is StartSupervised by means of ptrace, for systems where CanSupervise fails. It is slower, and is no barrier to a hostile
// program. Only the calling goroutine may use the process, apart from Kill, and must not allow it a second thread.
func StartTraced(ctx context.Context, policy Policy, command Command, shared *os.File) (*Supervised, error) {
	runtime.LockOSThread() // the thread is the tracer
	attributes := processAttributes()
	attributes.Ptrace = true
	process, socket, err := startProgramShim(shimOrder{Policy: policy, Traced: true}, command, attributes, shared)
	if err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("tracing a program: %w", err)
	}
	defer socket.Close()
	calls := &tracedCalls{tracee: tracee{Process: process}}
	s := &Supervised{process, calls}
	defer context.AfterFunc(ctx, s.Kill)()
	calls.followToExec()
	if registers := calls.nextCallStop(); calls.err == nil && !s.ReadMemory(registers.Rsp, make([]byte, 1)) {
		calls.err = errUnreadable
	}
	if err := calls.err; err != nil {
		s.Close()
		said, _ := io.ReadAll(socket)
		return nil, errors.Join(ctx.Err(), fmt.Errorf("tracing a program: %w; the sandbox said %q", err, said))
	}
	return s, nil
}

type tracedCalls struct{ tracee }

func (t *tracedCalls) Next() (SystemCall, error) {
	for r := t.nextCallStop(); t.err == nil; r = t.nextCallStop() {
		call := SystemCall{Thread: int32(t.Pid), Number: int32(r.Orig_rax), Args: [6]uint64{r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8, r.R9}}
		if !slices.Contains(unsupervisedCalls, arch.X86_64.SyscallNumbers[int(call.Number)]) {
			return call, nil
		}
		t.Allow(call)
	}
	return SystemCall{}, io.EOF
}

func (t *tracedCalls) Allow(SystemCall) { t.runTo(syscallStop, unix.PtraceSyscall) }

func (t *tracedCalls) Answer(_ SystemCall, result int64) {
	var registers unix.PtraceRegs
	t.try(func() error { return unix.PtraceGetRegs(t.Pid, &registers) })
	registers.Orig_rax = noCall
	t.setRegisters(registers)
	registers = t.nextCallStop()
	registers.Rax = uint64(result)
	t.setRegisters(registers)
}

func (t *tracedCalls) reap() syscall.WaitStatus {
	defer runtime.UnlockOSThread()
	defer t.Release() //nolint:errcheck // it only closes a descriptor
	for t.err = nil; t.exit == nil && t.err == nil; {
		t.awaitStop()
	}
	if t.exit == nil {
		return 0
	}
	return syscall.WaitStatus(*t.exit)
}
