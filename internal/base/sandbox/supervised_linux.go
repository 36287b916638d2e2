package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// SharedFile is the descriptor of the one file that a supervised process starts with. That file also keeps the places of its
// standard streams, for which the supervisor must answer.
const SharedFile = 4

// shimSocket leads to the supervisor, as standard error does, until the program starts.
const shimSocket = 5

// longestStart is far more than a start takes, unless something outside has stopped the shim.
const longestStart = time.Minute

// Supervised is a process whose system calls, but for a few that touch only itself, wait for our verdict.
// Kill, Answer and Allow are safe for concurrent use, until Close.
type Supervised struct {
	process *os.Process
	interceptor
}

type interceptor interface {
	// Next waits for a system call. The error is io.EOF once the process has ended.
	Next() (SystemCall, error)
	Answer(call SystemCall, result int64)
	Allow(call SystemCall)
	// reap waits for the end of the process. While a call waits for its verdict, nothing else does, so its id names no other.
	reap() syscall.WaitStatus
}

// notifiedCalls intercepts with a seccomp filter.
type notifiedCalls struct {
	listener
	process *os.Process
	pidFD   int
}

func (n *notifiedCalls) Next() (SystemCall, error) { return n.next(n.pidFD) }

func (n *notifiedCalls) reap() syscall.WaitStatus {
	state, _ := n.process.Wait() // it fails only for a process that is not our child
	unix.Close(n.pidFD)
	n.close()
	status, _ := state.Sys().(syscall.WaitStatus)
	return status
}

var errUnreadable = errors.New("a child's memory cannot be read; see whether kernel.yama.ptrace_scope is above 1")

// CanSupervise says why StartSupervised cannot work here even without Landlock, or returns nil. Only the first call takes time.
func CanSupervise() error { return trySupervising() }

// Only trying can tell: a container may refuse any step, and some systems have taken the one listener that a process may have.
var trySupervising = sync.OnceValue(func() error {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	_, err = StartSupervised(context.Background(), Policy{CPU: time.Minute, Memory: codeSpace}, Command{Path: "empty"}, null)
	if errors.Is(err, unix.ENOEXEC) {
		return nil
	}
	return fmt.Errorf("a process cannot be supervised with seccomp's notifications: %w", err)
})

// StartSupervised runs a static executable, which is the command's attachment. The command's path only names it.
// The policy's Memory bounds its whole address space, and its Confine adds Landlock to the supervision.
func StartSupervised(ctx context.Context, policy Policy, command Command, shared *os.File) (*Supervised, error) {
	calls, attributes := &notifiedCalls{listener: -1}, processAttributes()
	attributes.PidFD = &calls.pidFD
	process, socket, err := startProgramShim(shimOrder{Policy: policy}, command, attributes, shared)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	calls.process = process
	s := &Supervised{process, calls}
	ctx, cancel := context.WithTimeout(ctx, longestStart)
	defer cancel()
	defer context.AfterFunc(ctx, s.Kill)()
	if calls.listener, err = receiveListener(int(socket.Fd())); err == nil {
		err = s.awaitExec(socket)
	}
	if err != nil || ctx.Err() != nil {
		s.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return s, nil
}

// startProgramShim also gives our end of the shim's socket.
func startProgramShim(order shimOrder, command Command, attributes *syscall.SysProcAttr, shared *os.File) (*os.Process, *os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "shim"), os.NewFile(uintptr(pair[1]), "shim")
	defer theirs.Close()
	order.Supervised = true
	process, err := startShim(order, command, attributes, []*os.File{shared, shared, theirs}, []*os.File{shared, theirs})
	if err != nil {
		ours.Close()
		return nil, nil, err
	}
	return process, ours, nil
}

// awaitExec lets the shim reach the program. The socket closes then, or carries why it did not.
func (s *Supervised) awaitExec(socket *os.File) (err error) {
	for call := (SystemCall{}); call.Number != unix.SYS_EXECVE; s.Allow(call) {
		if call, err = s.Next(); err != nil {
			return fmt.Errorf("starting a program: %w", err)
		}
		if call.Number == unix.SYS_EXECVE && !s.ReadMemory(call.Args[0], make([]byte, 1)) {
			return errUnreadable
		}
	}
	switch failure, _ := io.ReadAll(socket); len(failure) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("starting a program: %w", unix.Errno(failure[0]))
	default:
		return fmt.Errorf("the sandbox did not start: %.200s", failure)
	}
}

// ReadMemory copies from the process, and reports whether it has all those bytes.
func (s *Supervised) ReadMemory(address uint64, into []byte) bool {
	return s.copyMemory(unix.ProcessVMReadv, address, into)
}

// WriteMemory copies to the process, and reports whether it may itself write all those bytes.
func (s *Supervised) WriteMemory(address uint64, from []byte) bool {
	return s.copyMemory(unix.ProcessVMWritev, address, from)
}

func (s *Supervised) copyMemory(move func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), address uint64, data []byte) bool {
	for len(data) > 0 {
		local := unix.Iovec{Base: &data[0]}
		local.SetLen(len(data))
		moved, err := move(s.Pid(), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(data)}}, 0)
		if err != nil || moved == 0 {
			return false
		}
		address, data = address+uint64(moved), data[moved:]
	}
	return true
}

// Pid is the id of the process, and of its first thread.
func (s *Supervised) Pid() int { return s.process.Pid }

// Usage gives the number of the process's threads, and the bytes of its address space.
func (s *Supervised) Usage() (threads int, memory uint64, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Pid()))
	if err != nil {
		return 0, 0, err
	}
	const threadsField, memoryField = 17, 20 // after the name, which is in parentheses
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= memoryField {
		return 0, 0, fmt.Errorf("a process's status is too short: %q", stat)
	}
	threads, threadsErr := strconv.Atoi(string(fields[threadsField]))
	memory, err = strconv.ParseUint(string(fields[memoryField]), 10, 64)
	return threads, memory, errors.Join(threadsErr, err)
}

// Kill ends the process, if it has not ended.
func (s *Supervised) Kill() { _ = s.process.Kill() }

// Close ends the process if need be, and says how it ended.
func (s *Supervised) Close() syscall.WaitStatus {
	s.Kill()
	return s.reap()
}
